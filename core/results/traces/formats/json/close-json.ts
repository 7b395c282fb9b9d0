/** JSON that was cut off, closed after its last whole value. Undefined if nothing is left open. */
export function closeJson(text: string): string | undefined {
  const closers: string[] = [];
  let inString = false;
  let end = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === "\\") at++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = true;
    else if (character === ",") end = at;
    else if (character === "{" || character === "[") {
      closers.push(character === "{" ? "}" : "]");
      end = at + 1;
    } else if (character === "}" || character === "]") {
      closers.pop();
      end = at + 1;
    }
  }
  return closers.length === 0 ? undefined : text.slice(0, end) + closers.reverse().join("");
}
