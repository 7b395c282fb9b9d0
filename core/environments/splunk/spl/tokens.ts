/** Why a search is not sent. The message is for its author. */
export class Refusal extends Error {}

export interface Token {
  kind: "space" | "word" | "string" | "macro" | "symbol";
  /** As written, with its quotes. A comment is one space. */
  text: string;
}

const COMMENT = "```";
const RUN = /(\s+)|[\p{L}\p{N}_]+/uy;

/**
 * Comments are dropped, and what Splunk's versions might split in different ways is refused, so the
 * service finds no command in the tokens' text that was not found here.
 */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < text.length;) {
    if (text.startsWith(COMMENT, at)) {
      at = endOf(text, at, COMMENT, "comment");
      tokens.push({ kind: "space", text: " " });
    } else {
      const token = tokenAt(text, at);
      at += token.text.length;
      tokens.push(token);
    }
  }
  return tokens;
}

export function unquote(literal: string): string {
  return literal.slice(1, -1).replace(/\\(["\\])/g, "$1");
}

/** Escapes no more than it must, so a string does not grow each time that it is nested. */
export function quote(text: string): string {
  return `"${text.replace(/"|\\(?=["\\]|$)/g, "\\$&")}"`;
}

function tokenAt(text: string, at: number): Token {
  const first = text.charAt(at);
  if (first === '"') return { kind: "string", text: text.slice(at, endOfString(text, at)) };
  if (first === "`") return macroAt(text, at);
  if (first === "\\") return escapeAt(text, at);
  RUN.lastIndex = at;
  const run = RUN.exec(text);
  if (!run) return { kind: "symbol", text: first };
  return { kind: run[1] === undefined ? "word" : "space", text: run[0] };
}

function endOf(text: string, start: number, mark: string, what: string): number {
  const end = text.indexOf(mark, start + mark.length);
  if (end < 0) throw new Refusal(`The ${what} at character ${start + 1} is never closed.`);
  return end + mark.length;
}

function endOfString(text: string, start: number): number {
  for (let at = start + 1; at < text.length; at += text[at] === "\\" ? 2 : 1) {
    if (text[at] === '"') return at + 1;
  }
  throw new Refusal(`The string at character ${start + 1} is never closed.`);
}

function macroAt(text: string, at: number): Token {
  const macro = text.slice(at, endOf(text, at, "`", "macro"));
  const quotes = macro.replace(/\\./gs, "").split('"').length - 1;
  // Arguments are pasted in without their quotes, so one could start a command.
  if (/[|[\]]/.test(macro) || quotes % 2 === 1 || macro.length === 2) {
    throw new Refusal(
      `The macro at character ${at + 1} needs a name, and may hold no pipe, square bracket or open quote.`,
    );
  }
  return { kind: "macro", text: macro };
}

function escapeAt(text: string, at: number): Token {
  const next = text.charAt(at + 1);
  if (next === "\\") return { kind: "symbol", text: "\\\\" };
  if (!/["`|[\]]/.test(next)) return { kind: "symbol", text: "\\" };
  throw new Refusal(`Put the term with \\${next} at character ${at + 1} in double quotes.`);
}
