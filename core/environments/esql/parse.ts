import { statement, subquery } from "./grammar/pipeline.ts";
import { Scanner, SyntaxFault } from "./grammar/scanner.ts";
import type { Query } from "./tree.ts";
import { sourcesOf } from "./walk.ts";

/** Lines and columns count from 1. */
export interface EsqlError {
  line: number;
  column: number;
  message: string;
}

export type ParsedEsql = { ok: true; query: Query } | { ok: false; error: EsqlError };

export function parseEsql(text: string): ParsedEsql {
  try {
    return { ok: true, query: statement(new Scanner(text, subquery)) };
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
    const lines = text.slice(0, error.offset).split(/\r\n?|\n/);
    const column = Array.from(lines.at(-1) ?? "").length + 1;
    return { ok: false, error: { line: lines.length, column, message: error.message } };
  }
}

const EVERY_INDEX = /^(?:[^:]+:)?\*+(?:::\w+)?$/;

/** Why a query is not fit to be a rule, as a sentence: it does not parse, or reads every index. */
export function esqlSyntaxFault(
  text: string,
  { allowsBareStar = false }: { allowsBareStar?: boolean } = {},
): string | undefined {
  const parsed = parseEsql(text);
  if (!parsed.ok) {
    const { line, column, message } = parsed.error;
    return `The query does not parse at line ${line}, column ${column}: ${message}.`;
  }
  return !allowsBareStar && sourcesOf(parsed.query).some((source) => EVERY_INDEX.test(source))
    ? "The query reads from a bare *, which is every index."
    : undefined;
}
