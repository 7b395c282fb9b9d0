export interface Lexeme {
  /** `quoted` is a name in quotes. `unclosed` opens a string or a comment that never ends. */
  kind: "space" | "comment" | "string" | "quoted" | "number" | "name" | "symbol" | "unclosed";
  /** As it was typed. The texts of all lexemes, joined, are the whole input. */
  text: string;
  /** What the pattern's last group matched, or else the text. */
  body: string;
  at: number;
}

/** The pattern must be sticky, and must not match an empty text. */
export type LexRule = readonly [kind: Lexeme["kind"], pattern: RegExp];

/** Splits a text by the first rule that matches. A character that none matches is a symbol. */
export function lex(text: string, rules: readonly LexRule[]): Lexeme[] {
  const lexemes: Lexeme[] = [];
  for (let at = 0; at < text.length;) {
    const lexeme = lexemeAt(text, at, rules);
    lexemes.push(lexeme);
    at += lexeme.text.length;
  }
  return lexemes;
}

function lexemeAt(text: string, at: number, rules: readonly LexRule[]): Lexeme {
  for (const [kind, pattern] of rules) {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) return { kind, text: match[0], body: match.at(-1) ?? match[0], at };
  }
  const character = String.fromCodePoint(text.codePointAt(at) ?? 0);
  return { kind: "symbol", text: character, body: character, at };
}
