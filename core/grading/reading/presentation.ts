import { FOREIGN_STATEMENT } from "./languages.ts";

const MAX_LAYERS = 8;
const WRAPPERS = [
  ["```", "```"],
  ["**", "**"],
  ["`", "`"],
  ['"', '"'],
  ["'", "'"],
  ["“", "”"],
  ["$$", "$$"],
  ["$", "$"],
  ["\\boxed{", "}"],
] as const;

/** The text without the emphasis, quotes or code fence around it, or a final full stop. */
export function unwrapped(text: string): string {
  let inner = text.trim();
  for (let layer = 0; layer < MAX_LAYERS; layer += 1) {
    const next = withoutOuterLayer(inner).trim();
    if (next === inner || next === "") break;
    inner = next;
  }
  return inner;
}

function withoutOuterLayer(text: string): string {
  if (/^[^.\s]\.$/.test(text.slice(-2))) return text.slice(0, -1);
  for (const [open, close] of WRAPPERS) {
    if (!text.startsWith(open) || !text.endsWith(close)) continue;
    const inner = text.slice(open.length, -close.length);
    if (inner.includes(close)) continue;
    return open === "```" ? inner.replace(/^[\w+-]{1,20}\r?\n(?=\s*\S)/, "") : inner;
  }
  return text;
}

const ANSWER_LABEL = new RegExp(
  String.raw`^[ #*]{0,8}(?:(?:the )?(?:final |correct )?answer(?:(?: is)?\*{0,2}:| is )|${FOREIGN_STATEMENT})(?:\*\*(?=\s))?|<answer>`,
  "gimu",
);

/** What follows the last `Answer:` that begins a line, or what the last `<answer>` tag holds. */
export function labelledAnswer(text: string): string | undefined {
  const label = lastMatch(text, ANSWER_LABEL);
  if (!label) return undefined;
  const rest = text.slice(label.index + label[0].length);
  const answer = (rest.split(/<\/answer>/i, 1)[0] ?? "").trim();
  const boldIsOpen = label[0].split("**").length === 2;
  return boldIsOpen ? answer.replace("**", "") : answer;
}

/** Two boxes side by side are rivals, and not a draft and its correction. */
export function withBoxesJoined(text: string): string {
  return text.replace(/\}\$?[,;]? ?(?:(?:and|or) )?\$?\\boxed\{/g, " or ");
}

/** Words by which a reply takes back or adds to the answer that it has just given. */
export const AFTERTHOUGHT =
  /\b(?:wait|actually|I mean|correction|on reflection|on second thought)\b/i;

/** The last match of a global expression that cannot match the empty string. */
export function lastMatch(text: string, expression: RegExp): RegExpExecArray | undefined {
  let last: RegExpExecArray | undefined;
  expression.lastIndex = 0;
  for (let match = expression.exec(text); match; match = expression.exec(text)) last = match;
  return last;
}

/** The lines that hold something, trimmed. */
export function filledLines(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "");
}
