import { readKql } from "../kql/read-query.ts";
import type { Rule } from "../engine/dialect.ts";
import { readExclusion, readRule } from "./read-rule.ts";

const OPERATOR = /[=<>~(]|\s!?(?:has|contains|startswith|endswith|matches)\w*\s/;
const LEADING_WHERE = /^\|?\s*where\s/;

/** A rule in SQL or Sigma is still recognised, so that its author can be told why it cannot run. */
export function readKqlRule(reply: string, field?: string): Rule | undefined {
  const text = readKql(reply, field);
  return text === undefined ? readRule(reply, field) : { language: "kql", text };
}

/** As `readKqlRule`, but a bare condition will do. */
export function readKqlExclusion(reply: string, field?: string): Rule | undefined {
  const rule = readKqlRule(reply, field);
  if (rule && (rule.language !== "kql" || !isCondition(rule.text))) return rule;
  const text = rule?.text ?? readExclusion(reply, field, OPERATOR)?.text;
  return text === undefined
    ? undefined
    : { language: "condition", text: text.replace(LEADING_WHERE, "").trim() };
}

/** A block that is labelled as KQL may hold either. */
function isCondition(text: string): boolean {
  return OPERATOR.test(text) && readKql(text) === undefined;
}
