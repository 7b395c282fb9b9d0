// B = 100 / (1 + e^(k(R/P − x0))), from "Evaluating LLM Generated Detection Rules in Cybersecurity".
// The paper gives no k, x0 or weights. These are ours, and docs/suites.md explains them.
import type { SigmaMapping } from "../../../../../schemas/sigma.ts";
import { sum } from "../../../../base/values.ts";
import { unreadable, type Condition } from "./condition.ts";
import { indicatorsIn, PENALTIES, REWARDS } from "./patterns.ts";
import { tokenConditions } from "./token-conditions.ts";

const K = 2;
const X0 = 1;
/** Where R and P start. From 0, P could not divide, and would not matter in a rule with no reward. */
const BASE_WEIGHT = 1;
const MAX_RULE_LENGTH = 1_000_000;

export type RuleLanguage = "sql" | "sigma" | "esql" | "mql";

export interface PatternCount {
  pattern: string;
  count: number;
}

export interface Brittleness {
  /** From 0 to 100. */
  brittleness: number;
  /** From 0 to 1. */
  robustness: number;
  rewarded: PatternCount[];
  penalised: PatternCount[];
}

type Weighed = PatternCount & { weight: number };

/** Throws `invalid-input` if the rule cannot be read. Only Sigma placeholders need the mapping. */
export async function measureBrittleness(
  rule: string,
  language: RuleLanguage,
  mapping?: SigmaMapping,
): Promise<Brittleness> {
  if (rule.length > MAX_RULE_LENGTH) throw unreadable("it is longer than a million characters.");
  const conditions =
    language === "sigma"
      ? (await import("./sigma-conditions.ts")).sigmaConditions(rule, mapping)
      : tokenConditions(rule, language);
  if (
    conditions.every(
      ({ names, functions, literals }) => names.length + functions.length + literals.length === 0,
    )
  ) {
    throw unreadable("it is empty.");
  }
  const [rewards, penalties] = [rewardsIn(conditions), penaltiesIn(conditions)];
  const brittleness = 100 / (1 + Math.exp(K * (total(rewards) / total(penalties) - X0)));
  const robustness = 1 - brittleness / 100;
  return { brittleness, robustness, rewarded: found(rewards), penalised: found(penalties) };
}

/** A condition that is repeated earns nothing more. */
function rewardsIn(conditions: Condition[]): Weighed[] {
  return Object.entries(REWARDS).map(([pattern, { weight, isIn }]) => {
    const distinct = new Set(conditions.filter(isIn).map((condition) => JSON.stringify(condition)));
    return { pattern, weight, count: distinct.size };
  });
}

function penaltiesIn(conditions: Condition[]): Weighed[] {
  const indicators = conditions.flatMap(indicatorsIn);
  return Object.entries(PENALTIES).map(([pattern, weight]) => {
    const values = indicators.filter((each) => each.pattern === pattern).map(({ value }) => value);
    return { pattern, weight, count: new Set(values).size };
  });
}

function total(patterns: Weighed[]): number {
  return BASE_WEIGHT + sum(patterns.map(({ weight, count }) => weight * count));
}

function found(patterns: Weighed[]): PatternCount[] {
  return patterns
    .filter(({ count }) => count > 0)
    .map(({ pattern, count }) => ({ pattern, count }));
}
