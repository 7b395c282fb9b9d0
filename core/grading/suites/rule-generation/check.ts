import type { RuleGenerationCriterion } from "../../../../schemas/criteria/rule-generation.ts";
import type { Grade } from "../../../../schemas/grade.ts";
import type { RunCheck } from "../../criteria/run-check.ts";
import { readReply, type Reply } from "./read-reply.ts";
import { asRejection, NEGATIVE_CASE, notApplicable, withoutRule } from "./screen.ts";
import type { CodeEvaluatorId } from "../../../../schemas/rule-generation.ts";
import { esqlSyntaxFault } from "../../../environments/languages.ts";
import { truncate, unique } from "../../../base/values.ts";
import {
  isRiskScore,
  isText,
  normalTechnique,
  riskScoreOf,
  SEVERITIES,
  techniquesOf,
  type Fields,
} from "./fields.ts";
import { REASONING_MENDED } from "../../criteria/versions.ts";

export const ruleGeneration: RunCheck<RuleGenerationCriterion> = (criterion) => ({
  version: 3,
  mended: { 3: REASONING_MENDED },
  unanswered: evaluate(criterion, { kind: "breakdown" }),
  grade: ({ output }) => evaluate(criterion, readReply(output)),
});

export function evaluate(criterion: RuleGenerationCriterion, reply: Reply): Grade {
  const exemption = exemptionOf(criterion);
  if (exemption) return exemption;
  const { evaluator, negative, threshold } = criterion;
  if (reply.kind !== "rule") return (negative ? asRejection : withoutRule)(reply.kind, criterion);
  const evaluation = EVALUATORS[evaluator](reply.rule, criterion);
  return { outcome: evaluation.metrics.score >= threshold ? "pass" : "fail", ...evaluation };
}

/** Why it applies to no run of its case, whatever the reply. */
function exemptionOf(criterion: RuleGenerationCriterion): Grade | undefined {
  const { evaluator, negative, severity, riskScore } = criterion;
  if (evaluator === "rejection")
    return negative ? undefined : notApplicable("It applies only to negative cases.");
  if (negative) return NEGATIVE_CASE;
  if (evaluator === "severity-match" && severity === undefined)
    return notApplicable("The reference has no severity.");
  if (evaluator === "risk-score-match" && riskScore === undefined)
    return notApplicable("The reference has no risk score.");
  return undefined;
}

interface Evaluation {
  metrics: { score: number; precision?: number; recall?: number };
  /** Why the score is not 1. */
  reason?: string;
  /** What was compared with the reference. The audit counts the variants that agree on it. */
  answer?: string;
}

type Evaluator = (rule: Fields, criterion: RuleGenerationCriterion) => Evaluation;

const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const INTERVAL = /^(\d+)([smhd])$/;
const LOOKBACK = /^now-(\d+)([smhdw])(?:\/[smhdw])?$/;
/** The only bare star that the original suite sees: one with nothing after it. */
const LONE_STAR = /^\s*FROM\s+\*\s*(?:\||$)/i;
const NEAR_RISK = 10;

const EVALUATORS: Record<CodeEvaluatorId, Evaluator> = {
  "query-syntax-validity": querySyntax,
  "rule-type-language": typeAndLanguage,
  "severity-validity": ({ severity }) =>
    holds(SEVERITIES.includes(severity), `The severity is ${shown(severity)}.`),
  "risk-score-validity": (rule) =>
    holds(isRiskScore(riskScoreOf(rule)), `The risk score is ${shown(riskScoreOf(rule))}.`),
  "interval-format": ({ interval }) =>
    holds(secondsIn(interval, INTERVAL) !== undefined, `The interval is ${shown(interval)}.`),
  "lookback-gap": lookbackGap,
  "field-coverage": fieldCoverage,
  "mitre-accuracy": mitreAccuracy,
  "severity-match": severityMatch,
  "risk-score-match": riskScoreMatch,
  rejection: () => holds(false, "A rule came back for a request that the data cannot support."),
};

function querySyntax({ query }: Fields, { mode }: RuleGenerationCriterion): Evaluation {
  if (!isText(query)) return holds(false, "The rule has no query.");
  const allowsBareStar = mode === "published" && !LONE_STAR.test(query);
  const fault = esqlSyntaxFault(query, { allowsBareStar });
  return holds(fault === undefined, fault ?? "");
}

function typeAndLanguage(rule: Fields, { mode }: RuleGenerationCriterion): Evaluation {
  const { type, language } = rule;
  const assumed = mode === "published" ? "esql" : undefined;
  return holds(
    [type, language].every((value) => (value ?? assumed) === "esql"),
    `The type is ${shown(type)} and the language is ${shown(language)}.`,
  );
}

function lookbackGap({ from, interval }: Fields): Evaluation {
  const [reach, step] = [secondsIn(from, LOOKBACK), secondsIn(interval, INTERVAL)];
  return holds(
    reach !== undefined && step !== undefined && reach >= step,
    `\`from\` is ${shown(from)}, and must reach back one interval, which is ${shown(interval)}.`,
  );
}

function fieldCoverage(rule: Fields, { mode }: RuleGenerationCriterion): Evaluation {
  const risk = riskScoreOf(rule);
  const present = Object.entries({
    name: isText(rule.name),
    description: isText(rule.description),
    query: isText(rule.query),
    severity: isText(rule.severity),
    tags: Array.isArray(rule.tags) && rule.tags.length > 0,
    "risk score": risk === 0 ? mode !== "published" : Boolean(risk),
  });
  const missing = present.flatMap(([field, isThere]) => (isThere ? [] : field));
  const score = (present.length - missing.length) / present.length;
  return { metrics: { score }, ...(score < 1 && { reason: `It lacks: ${missing.join(", ")}.` }) };
}

function mitreAccuracy(rule: Fields, criterion: RuleGenerationCriterion): Evaluation {
  const given = techniquesOf(rule.threat, { nested: criterion.mode !== "published" });
  const wanted = unique((criterion.techniques ?? []).map(normalTechnique));
  const shared = given.filter((id) => wanted.includes(id)).length;
  const share = (count: number, of: number): number =>
    given.length + wanted.length === 0 ? 1 : count / Math.max(of, 1);
  const score = share(2 * shared, given.length + wanted.length);
  return {
    metrics: {
      score,
      precision: share(shared, given.length),
      recall: share(shared, wanted.length),
    },
    answer: truncate(given.join(", "), 200) || "no technique",
    ...(score < 1 && { reason: `The reference has ${wanted.join(", ") || "no technique"}.` }),
  };
}

function severityMatch(rule: Fields, { severity }: RuleGenerationCriterion): Evaluation {
  if (!isText(rule.severity)) return holds(false, "The rule has no severity.");
  const evaluation = holds(rule.severity === severity, `The reference has ${shown(severity)}.`);
  return { ...evaluation, answer: truncate(rule.severity, 80) };
}

function riskScoreMatch(rule: Fields, { riskScore = 0 }: RuleGenerationCriterion): Evaluation {
  const given = riskScoreOf(rule);
  if (typeof given !== "number") return holds(false, "The rule has no number for a risk score.");
  const answer = String(given);
  if (given === riskScore) return { metrics: { score: 1 }, answer };
  const score = Math.abs(given - riskScore) <= NEAR_RISK ? 0.5 : 0;
  return { metrics: { score }, answer, reason: `The reference has ${riskScore}.` };
}

function holds(isMet: boolean, reason: string): Evaluation {
  return isMet ? { metrics: { score: 1 } } : { metrics: { score: 0 }, reason };
}

function secondsIn(value: unknown, form: RegExp): number | undefined {
  const [, amount, unit = ""] = (typeof value === "string" && form.exec(value)) || [];
  return amount === undefined ? undefined : Number(amount) * (SECONDS[unit] ?? 0);
}

function shown(value: unknown): string {
  if (value === undefined || value === null) return "missing";
  return typeof value === "object" ? "no single value" : truncate(JSON.stringify(value), 80);
}
