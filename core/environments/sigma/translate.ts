import type { EvidenceDescription } from "../../../schemas/query.ts";
import type { SigmaMapping } from "../../../schemas/sigma.ts";
import { quoteName } from "../sql/quote.ts";
import { sourceOf } from "./log-source.ts";
import { parseSigma } from "./parse.ts";
import { allowance, outcomeOf, type Outcome } from "./rule-error.ts";
import { fieldFinder, ROW, type FindField } from "./sql/fields.ts";
import { matchSql } from "./sql/match.ts";
import type { Expression } from "./tree.ts";

const MAX_SQL_LENGTH = 900_000;

/** A `SELECT *` of the rows that a rule matches. The rule's text is in it only as quoted values. */
export function sigmaToSql(
  rule: string,
  tables: EvidenceDescription["tables"],
  mapping: SigmaMapping = {},
): Outcome<{ sql: string }> {
  const parsed = parseSigma(rule, mapping);
  if (!parsed.ok) return parsed;
  return outcomeOf(() => {
    const { table, filters, fields } = sourceOf(parsed.rule.logsource, tables, mapping);
    const spend = allowance(MAX_SQL_LENGTH, "The rule is too large to run. Split it.");
    const conditions = [
      ...filters.map((filter) => expressionSql(filter, fieldFinder(table.columns), spend)),
      expressionSql(parsed.rule.condition, fieldFinder(table.columns, fields), spend),
    ];
    const from = `${quoteName(table.name)} AS ${ROW}`;
    return { sql: `SELECT * FROM ${from} WHERE ${conditions.join(" AND ")}` };
  });
}

function expressionSql(whole: Expression, find: FindField, spend: (size: number) => void): string {
  function sqlOf(expression: Expression): string {
    switch (expression.kind) {
      case "and":
      case "or":
        return `(${expression.operands.map(sqlOf).join(` ${expression.kind.toUpperCase()} `)})`;
      case "not":
        return `(NOT ${sqlOf(expression.operand)})`;
      case "search":
        return sqlOf(expression.operand);
      case "match":
        return matchSql(expression, find, spend);
    }
  }
  return sqlOf(whole);
}
