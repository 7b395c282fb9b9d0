const REASONING_TAG = /<(\/?)(?:think|thinking|thought|reasoning|scratchpad)(?:\s[^<>]{0,200})?>/gi;

/**
 * The reply without its reasoning blocks. An unclosed block runs to the end: the reply was cut off.
 * A lone closing tag ends a block that the chat template opened before the reply began.
 */
export function withoutReasoning(reply: string): string {
  if (!reply.includes("<")) return reply;
  let kept: string[] = [];
  let depth = 0;
  let from = 0;
  for (const tag of reply.matchAll(REASONING_TAG)) {
    if (tag[1] === "") {
      if (depth === 0) kept.push(reply.slice(from, tag.index));
      depth += 1;
    } else if (depth === 0) {
      kept = [];
    } else {
      depth -= 1;
    }
    from = tag.index + tag[0].length;
  }
  if (depth === 0) kept.push(reply.slice(from));
  return kept.join("\n");
}
