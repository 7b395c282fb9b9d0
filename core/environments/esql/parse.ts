import { statement, subquery } from "./grammar/pipeline.ts";
import { Scanner, SyntaxFault } from "./grammar/scanner.ts";
import type { Query } from "./tree.ts";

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
