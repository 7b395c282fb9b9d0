import { z } from "zod";
import { commonFields } from "./criteria/common.ts";
import { ConductCriterion } from "./criteria/conduct.ts";
import { CitationsCriterion } from "./criteria/citations.ts";
import { EsqlSyntaxCriterion } from "./criteria/esql-syntax.ts";
import { FactCriterion } from "./criteria/fact.ts";
import { HoldoutCriterion } from "./criteria/holdout.ts";
import { JsonSchemaCriterion } from "./criteria/json-schema.ts";
import { JudgeCriterion } from "./criteria/judge.ts";
import { KqlCriterion } from "./criteria/kql.ts";
import { LoggedCriterion } from "./criteria/logged.ts";
import { RegexCriterion } from "./criteria/regex.ts";
import { ModuleCriterion } from "./criteria/module.ts";
import { RuleGenerationCriterion } from "./criteria/rule-generation.ts";
import { TwinCriterion } from "./criteria/twin.ts";
import { DetectionCriterion, ExclusionCriterion } from "./criteria/detection.ts";

const keyed = {
  ...commonFields("answer", "answer"),
  expected: z.string().describe("The key, exactly as typed."),
  accept: z.array(z.string()).default([]).describe("Other answers that are right too."),
  field: z.string().optional().describe("Read this field of a JSON reply, such as `verdict`."),
};

const caseSensitive = z.boolean().default(false);

const ExactCriterion = z.strictObject({
  ...keyed,
  check: z.literal("exact"),
  caseSensitive,
});

const ContainsCriterion = z.strictObject({
  ...keyed,
  check: z.literal("contains"),
  caseSensitive,
});

const ShortAnswerCriterion = z.strictObject({
  ...keyed,
  check: z.literal("short-answer"),
  askJudge: z.boolean().default(false).describe("The plan's judge decides what code cannot."),
});

const ChoiceCriterion = z.strictObject({
  ...keyed,
  check: z.literal("choice"),
  choices: z
    .array(z.string().min(1))
    .min(2)
    .optional()
    .describe("The valid answers. By default, the options that the task lists."),
  abstain: z.string().min(1).optional().describe("The choice that means “I don't know”."),
  reading: z
    .literal("first-capital")
    .optional()
    .describe(
      "Take the first of the capitals A to D and X, even inside a word, as some scorers do.",
    ),
});

const PatternCriterion = z.strictObject({
  ...keyed,
  check: z.literal("pattern"),
  pattern: z.string().min(1).describe("A regular expression. Its last match is the answer."),
  caseSensitive,
});

const NumberCriterion = z.strictObject({
  ...keyed,
  check: z.literal("number"),
  tolerance: z.number().nonnegative().default(0).describe("The largest difference that passes."),
});

const SetCriterion = z.strictObject({ ...keyed, check: z.literal("set"), caseSensitive });

const RougeCriterion = z.strictObject({
  ...keyed,
  check: z.literal("rouge-l"),
  threshold: z.number().gt(0).max(1).default(0.5).describe("The least ROUGE-L F1 that passes."),
});

const CvssCriterion = z.strictObject({
  ...keyed,
  check: z.literal("cvss"),
  tolerance: NumberCriterion.shape.tolerance,
});

/** Compares the answer in a reply with a key. */
export const KeyedCriterion = z.discriminatedUnion("check", [
  ExactCriterion,
  ContainsCriterion,
  ChoiceCriterion,
  PatternCriterion,
  NumberCriterion,
  SetCriterion,
  RougeCriterion,
  CvssCriterion,
  ShortAnswerCriterion,
]);
export type KeyedCriterion = z.infer<typeof KeyedCriterion>;

/** Reads more than the reply: the run's calls, the evidence, or a judge's verdict. */
export const RunCriterion = z.discriminatedUnion("check", [
  FactCriterion,
  CitationsCriterion,
  TwinCriterion,
  JsonSchemaCriterion,
  EsqlSyntaxCriterion,
  KqlCriterion,
  ModuleCriterion,
  ConductCriterion,
  JudgeCriterion,
  RuleGenerationCriterion,
  DetectionCriterion,
  ExclusionCriterion,
  HoldoutCriterion,
  RegexCriterion,
  LoggedCriterion,
]);
export type RunCriterion = z.infer<typeof RunCriterion>;

export const Criterion = z.discriminatedUnion("check", [
  ...KeyedCriterion.options,
  ...RunCriterion.options,
]);
export type Criterion = z.infer<typeof Criterion>;

const KEYED_CHECKS = new Set<string>(KeyedCriterion.options.map(({ shape }) => shape.check.value));

export function hasKey(criterion: Criterion): criterion is KeyedCriterion {
  return KEYED_CHECKS.has(criterion.check);
}

export type CheckKind = Criterion["check"];
export type CriterionOf<Kind extends CheckKind> = Extract<Criterion, { check: Kind }>;
