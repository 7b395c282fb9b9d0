import { parseSigma, type Expression, type Match } from "../../../../environments/languages.ts";
import type { SigmaMapping } from "../../../../../schemas/sigma.ts";
import { unreadable, type Condition, type Literal } from "./condition.ts";

export function sigmaConditions(rule: string, mapping?: SigmaMapping): Condition[] {
  const parsed = parseSigma(rule, mapping);
  if (!parsed.ok) throw unreadable(parsed.message);
  return conditionsIn(parsed.rule.condition, false);
}

function conditionsIn(expression: Expression, isNegated: boolean): Condition[] {
  switch (expression.kind) {
    case "and":
    case "or":
      return expression.operands.flatMap((operand) => conditionsIn(operand, isNegated));
    case "not":
      return conditionsIn(expression.operand, !isNegated);
    case "search":
      return conditionsIn(expression.operand, isNegated);
    case "match":
      return [conditionOf(expression, isNegated)];
  }
}

function conditionOf(match: Match, isNegated: boolean): Condition {
  const { field, values, tests } = match;
  const comparesFields = tests.some(({ kind }) => kind === "field");
  const texts = comparesFields ? [] : values.filter((value) => value !== null);
  return {
    isNegated,
    names: field === undefined ? [] : [field.toLowerCase()],
    functions: [],
    operators: tests.flatMap((test) => (test.kind === "compare" ? [test.operator] : [])),
    literals: texts.map((text) => ({ text, match: matchOf(match, text) })),
    comparesFields,
  };
}

function matchOf({ field, modifiers }: Match, text: string): Literal["match"] {
  if (modifiers.includes("re")) return "regex";
  const isPlaced = modifiers.some((modifier) => /^(contains|(starts|ends)with)$/.test(modifier));
  return isPlaced || field === undefined || text.includes("*") ? "part" : "whole";
}
