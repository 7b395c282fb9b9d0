import type { Column, NamePattern, Parameter } from "../tree.ts";
import { NAME, NAME_PATTERN, PARAMETER, PATTERN_PIECE, type Scanner } from "./scanner.ts";

/** Words that are names only in backticks, even after a dot. Each command has its own. */
export type Keywords = ReadonlySet<string>;

export const NO_KEYWORDS: Keywords = new Set();
export const EXPRESSION_KEYWORDS: Keywords = new Set(
  "and asc by desc false first in is last like not null nulls on or rlike true where with".split(
    " ",
  ),
);

export function identifier(scanner: Scanner, keywords = EXPRESSION_KEYWORDS): string {
  return unquoted(nameToken(scanner, NAME, keywords));
}

export function seesName(scanner: Scanner, keywords = EXPRESSION_KEYWORDS): boolean {
  const token = scanner.peek(NAME) ?? scanner.peek(PARAMETER);
  return token !== undefined && !keywords.has(token.toLowerCase());
}

export function column(scanner: Scanner, keywords = EXPRESSION_KEYWORDS): Column {
  const parts = scanner.list((): string | Parameter => {
    const text = scanner.take(PARAMETER);
    return text === undefined ? identifier(scanner, keywords) : { kind: "parameter", text };
  }, ".");
  const name = parts.map((part) => (typeof part === "string" ? part : part.text)).join(".");
  return { kind: "column", name, parts };
}

/** The `name =` before a value, if there is one. */
export function target(scanner: Scanner): Column | undefined {
  const isAssigned = scanner.looksAhead(() => {
    if (!seesName(scanner)) return false;
    column(scanner);
    return scanner.sees("=");
  });
  if (!isAssigned) return undefined;
  const name = column(scanner);
  scanner.expect("=");
  return name;
}

export function namePattern(scanner: Scanner, keywords = NO_KEYWORDS): NamePattern {
  const part = (): string => scanner.take(PARAMETER) ?? nameToken(scanner, NAME_PATTERN, keywords);
  const literals: string[] = [];
  let literal = "";
  for (const [piece] of scanner.list(part, ".").join(".").matchAll(PATTERN_PIECE)) {
    if (piece === "*") literals.push(literal);
    literal = piece === "*" ? "" : literal + unquoted(piece);
  }
  literals.push(literal);
  return { text: literals.join("*"), literals };
}

export function unquoted(name: string): string {
  return name.startsWith("`") ? name.slice(1, -1).replaceAll("``", "`") : name;
}

function nameToken(scanner: Scanner, lexeme: RegExp, keywords: Keywords): string {
  const word = scanner.peek(lexeme)?.toLowerCase() ?? "";
  if (keywords.has(word)) scanner.fail(`expected a name, found the keyword ${word.toUpperCase()}`);
  return scanner.take(lexeme) ?? scanner.expected("a name");
}
