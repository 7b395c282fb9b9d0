const OPENING = /^(\s*)```[\w-]* *(?=\n)/;
const CLOSING = /\n```\s*$/;

/** Text copied from a chat or a page may stand in a Markdown fence. Lines keep their numbers. */
export async function* withoutFence(chunks: AsyncIterable<string>): AsyncGenerator<string, void> {
  let isFenced: boolean | undefined;
  // The closing fence may straddle the last two chunks, so those are held back.
  const held: string[] = [];
  for await (const chunk of chunks) {
    const isFirst = isFenced === undefined;
    isFenced ??= OPENING.test(chunk);
    if (!isFenced) yield chunk;
    else if (chunk !== "") held.push(isFirst ? chunk.replace(OPENING, "$1") : chunk);
    if (held.length > 2) yield* held.splice(0, 1);
  }
  if (isFenced) yield held.join("").replace(CLOSING, "\n");
}
