import { lex, type Lexeme, type LexRule } from "../../base/data.ts";

export interface QueryText {
  /** Literals and quoted names that could come back in a result. */
  supplied: string[];
  /** False if every row must be the query's own invention, or if it can have none. */
  readsEvidence: boolean;
  /** The query without its comments. */
  code: string;
}

/** Takes in one step a stretch that opens no string or comment, which is most of any query. */
const PLAIN: LexRule = ["name", /[\w\s,=()|<>]+(?![\w'])/y];

export const words = (list: string): Set<string> => new Set(list.split(" "));

/** The query with a space in place of each lexeme that `isBlank`. By default, of each comment. */
export function blanked(query: string, rules: readonly LexRule[], isBlank = isComment): string {
  return lex(query, [PLAIN, ...rules])
    .map((lexeme) => (isBlank(lexeme) ? " " : lexeme.text))
    .join("");
}

/** In lower case: whatever is in quotes, and between those the numbers, words and `symbols`. */
export function tokensOf(code: string, rules: readonly LexRule[], symbols: RegExp): string[] {
  const text = code.toLowerCase();
  const word = new RegExp(String.raw`\d+(?:\.\d+)?\b|[\p{L}\w]+|${symbols.source}`, "giu");
  const wordsIn = (from: number, to?: number): string[] => text.slice(from, to).match(word) ?? [];
  let end = 0;
  const tokens = lex(text, [PLAIN, ...rules])
    .filter(isInQuotes)
    .flatMap((lexeme) => {
      const before = wordsIn(end, lexeme.at);
      end = lexeme.at + lexeme.text.length;
      return [...before, lexeme.text];
    });
  return [...tokens, ...wordsIn(end)];
}

/** A comment or a fenced string that is never closed runs to the end. A lone quote is passed over. */
function isComment({ kind, text }: Lexeme): boolean {
  return kind === "comment" || (kind === "unclosed" && text.startsWith("/*"));
}

function isInQuotes({ kind, text }: Lexeme): boolean {
  return kind === "string" || kind === "quoted" || (kind === "unclosed" && text.startsWith("```"));
}
