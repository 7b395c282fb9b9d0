import { lex, type Lexeme, type LexRule } from "../../base/data.ts";
import { KQL_LEXEMES } from "./lexemes.ts";

export interface Token {
  kind: Exclude<Lexeme["kind"], "space" | "comment" | "unclosed">;
  /** Of a string, what stands between its quotes, with escapes as they were typed. */
  text: string;
  line: number;
  startsLine: boolean;
}

export type Scan = { ok: true; tokens: Token[] } | { ok: false; line: number; cause: string };

/** Kusto has a second fence for strings of several lines. */
const LEXEMES: readonly LexRule[] = [
  ["string", /~~~(.*?)~~~/sy],
  ["unclosed", /~~~/y],
  ...KQL_LEXEMES,
];

const BREAK = /[\r\u0085\u2028\u2029]/;
/** At any other backslash, Kusto ends the string. */
const ESCAPE = /\\(?:[\\'"abfnrtv0-3]|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})/g;

const UNCLOSED = "a string is not closed, or has an unknown escape. In @'…' a backslash is itself";

/** Kusto's grammars disagree on whether these end a comment. */
const DOUBTFUL_BREAK = /\r(?!$)|[\u0085\u2028\u2029]/;

/** Kusto reads `datetime(…)` and its like up to the first `)`, even one in quotes. */
const RAW_LITERALS = new Set(
  `bool boolean date datetime decimal double float guid int int8 int16 int32 int64 long real single
   time timespan uint uint8 uint16 uint32 uint64 ulong uniqueid uuid`.split(/\s+/),
);

/** Splits KQL into tokens, without comments. Text that could be split in two ways is refused. */
export function scan(query: string): Scan {
  const tokens: Token[] = [];
  let line = 1;
  let lastLine = 0;
  let isInLiteral = false;
  const lexemes = lex(query, LEXEMES);
  for (const [index, lexeme] of lexemes.entries()) {
    const { kind, text: whole, body: text } = lexeme;
    if (kind === "unclosed" || endsEarly(lexeme)) return { ok: false, line, cause: UNCLOSED };
    if (kind === "comment" && DOUBTFUL_BREAK.test(whole)) {
      return { ok: false, line, cause: "a comment holds an unusual line break" };
    }
    if (isInLiteral && kind !== "symbol" && (kind === "comment" || whole.includes(")"))) {
      return { ok: false, line, cause: "a literal holds a comment or a quoted parenthesis" };
    }
    const breaks = whole.includes("\n") ? whole.split("\n").length - 1 : 0;
    if (kind !== "space" && kind !== "comment" && !hidesString(lexeme, lexemes[index + 1])) {
      const before = tokens.at(-1);
      if (whole === "(" && before?.kind === "name") isInLiteral ||= RAW_LITERALS.has(before.text);
      if (whole === ")") isInLiteral = false;
      tokens.push({ kind, text, line, startsLine: line > lastLine });
      lastLine = line + breaks;
    }
    line += breaks;
  }
  return { ok: true, tokens };
}

/** Whether Kusto would end a string before its closing quote. */
function endsEarly({ kind, text }: Lexeme): boolean {
  if (kind !== "string" || /^[`~]/.test(text)) return false;
  return BREAK.test(text) || (!text.startsWith("@") && text.replace(ESCAPE, "").includes("\\"));
}

/** The `h` of `h"…"`, which keeps the string out of the service's logs and changes nothing else. */
function hidesString({ text }: Lexeme, next: Lexeme | undefined): boolean {
  return (text === "h" || text === "H") && next?.kind === "string" && /^[@"']/.test(next.text);
}

export function isSymbol(token: Token | undefined, ...symbols: string[]): boolean {
  return token?.kind === "symbol" && symbols.includes(token.text);
}

export function isName(token: Token | undefined, ...names: string[]): boolean {
  return token?.kind === "name" && names.includes(token.text);
}

/** Every name among the tokens, quoted or not. */
export function namesAmong(tokens: readonly Token[]): Set<string> {
  return new Set(
    withQuotedNames(tokens).flatMap(({ kind, text }) => (kind === "name" ? text : [])),
  );
}

/** The same tokens, with `['a name']` as one name. */
export function withQuotedNames(tokens: readonly Token[]): Token[] {
  const joined: Token[] = [];
  for (const token of tokens) {
    const open = isSymbol(token, "]") ? joined.findLastIndex(({ kind }) => kind !== "string") : -1;
    const bracket = joined[open];
    if (bracket && isSymbol(bracket, "[") && open < joined.length - 1) {
      const [, ...strings] = joined.splice(open);
      joined.push({ ...bracket, kind: "name", text: strings.map(({ text }) => text).join("") });
    } else joined.push(token);
  }
  return joined;
}
