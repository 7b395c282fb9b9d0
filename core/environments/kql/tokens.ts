export interface Token {
  kind: "name" | "string" | "number" | "symbol";
  /** Of a string, what stands between its quotes, with escapes as they were typed. */
  text: string;
  line: number;
  startsLine: boolean;
}

export type Scan = { ok: true; tokens: Token[] } | { ok: false; line: number; cause: string };

type Piece = Token["kind"] | "space" | "comment";

const BREAKS = String.raw`\r\n\u0085\u2028\u2029`;
/** At any other backslash, Kusto ends the string. */
const ESCAPE = String.raw`\\(?:[\\'"abfnrtv0-3]|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})`;

/** The verbatim form, in which a quote is doubled, and the form with escapes. */
function stringsIn(quote: string): [Piece, RegExp][] {
  const verbatim = `[^${quote}${BREAKS}]*`;
  const plain = String.raw`[^${quote}\\${BREAKS}]*`;
  return [
    `[hH]?@${quote}(${verbatim}(?:${quote}${quote}${verbatim})*)${quote}`,
    `[hH]?${quote}(${plain}(?:${ESCAPE}${plain})*)${quote}`,
  ].map((pattern) => ["string", new RegExp(pattern, "y")]);
}

/** Tried in order. What cannot be seen counts as space, so that it hides no keyword. */
const PIECES: [Piece, RegExp][] = [
  ["space", /[\s\p{Z}\p{Cc}\p{Cf}]+/uy],
  ["comment", /\/\/[^\n]*/y],
  ["string", /```(.*?)```/sy],
  ["string", /~~~(.*?)~~~/sy],
  ...['"', "'"].flatMap(stringsIn),
  ["number", /\.?\d+/y],
  ["name", /[\p{L}_$][\p{L}\p{N}_]*/uy],
  ["symbol", /(?!["']|@["']|```|~~~)./suy],
];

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
  for (let at = 0; at < query.length;) {
    const piece = pieceAt(query, at);
    if (!piece) return { ok: false, line, cause: UNCLOSED };
    const { kind, whole, text } = piece;
    if (kind === "comment" && DOUBTFUL_BREAK.test(whole)) {
      return { ok: false, line, cause: "a comment holds an unusual line break" };
    }
    if (isInLiteral && kind !== "symbol" && (kind === "comment" || whole.includes(")"))) {
      return { ok: false, line, cause: "a literal holds a comment or a quoted parenthesis" };
    }
    const breaks = whole.includes("\n") ? whole.split("\n").length - 1 : 0;
    if (kind !== "space" && kind !== "comment") {
      const before = tokens.at(-1);
      if (whole === "(" && before?.kind === "name") isInLiteral ||= RAW_LITERALS.has(before.text);
      if (whole === ")") isInLiteral = false;
      tokens.push({ kind, text, line, startsLine: line > lastLine });
      lastLine = line + breaks;
    }
    line += breaks;
    at += whole.length;
  }
  return { ok: true, tokens };
}

function pieceAt(
  query: string,
  at: number,
): { kind: Piece; whole: string; text: string } | undefined {
  for (const [kind, pattern] of PIECES) {
    pattern.lastIndex = at;
    const match = pattern.exec(query);
    if (match) return { kind, whole: match[0], text: match[1] ?? match[0] };
  }
  return undefined;
}

export function isSymbol(token: Token | undefined, ...symbols: string[]): boolean {
  return token?.kind === "symbol" && symbols.includes(token.text);
}

export function isName(token: Token | undefined, ...names: string[]): boolean {
  return token?.kind === "name" && names.includes(token.text);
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
