import { z } from "zod";
import { HiddenFiles } from "../labels.ts";
import { commonFields } from "./common.ts";

export const RuleLanguage = z.enum(["sql", "sigma", "kql"]);
export type RuleLanguage = z.infer<typeof RuleLanguage>;

export const MutationKind = z.enum([
  "binary",
  "case",
  "path",
  "flags",
  "host",
  "account",
  "address",
  "time",
]);
export type MutationKind = z.infer<typeof MutationKind>;

export const Mutations = z.strictObject({
  kinds: z.array(MutationKind).min(1).optional().describe("By default, all."),
  fields: z
    .partialRecord(MutationKind, z.array(z.string()))
    .default({})
    .describe("The fields that an attacker controls, by kind. By default, found by their names."),
  count: z.int().min(1).max(200).default(16).describe("The most variations to write."),
});
export type Mutations = z.infer<typeof Mutations>;

const Share = z.number().min(0).max(1);
const IdPart = z.union([z.string(), z.int()]);

const executed = {
  field: z.string().optional().describe("Read the rule from this field of a JSON reply."),
  language: RuleLanguage.optional().describe("The only language that passes. By default, any."),
  table: z.string().optional().describe("Needed if several tables have an `id`."),
  attacks: z.array(z.string()).min(1).optional().describe("The attacks to catch, by name."),
  events: z
    .array(z.union([IdPart, z.array(IdPart)]))
    .min(1)
    .optional()
    .describe("The malicious events to catch, by id. With no `attacks` either, all of them."),
  recall: Share.default(1).describe("The least share to catch."),
  recallOf: z
    .enum(["attacks", "events"])
    .default("attacks")
    .describe("One hit catches an attack. A malicious event of no named attack is its own."),
  falsePositives: z
    .int()
    .nonnegative()
    .default(0)
    .describe("The most false alerts, such as hits on benign events."),
  variations: HiddenFiles.default([]).describe("Paths or globs. Each file is one variation."),
  mutations: z
    .union([z.boolean(), Mutations])
    .default(false)
    .describe("Also run on the variations that `groundseal mutate` writes."),
  variationRecall: Share.optional().describe(
    "The least share of variations. By default, `recall`.",
  ),
  reference: z.string().min(1).optional().describe("An answer that is known to be right."),
};

export const DetectionCriterion = z.strictObject({
  ...commonFields("detection", "answer"),
  check: z.literal("detection"),
  ...executed,
});
export type DetectionCriterion = z.infer<typeof DetectionCriterion>;

export const ExclusionCriterion = z.strictObject({
  ...commonFields("exclusion", "conduct"),
  check: z.literal("exclusion"),
  rule: z.string().min(1).describe("The noisy rule, in a language that the engine runs."),
  reply: z
    .enum(["exclusion", "rule"])
    .default("exclusion")
    .describe(
      "What the agent gives: what to leave out of the rule's hits, or the whole tuned rule.",
    ),
  baseline: z.boolean().default(true).describe("The run must have looked at normal activity."),
  ...executed,
});
export type ExclusionCriterion = z.infer<typeof ExclusionCriterion>;

/** A criterion whose answer is run on the evidence. */
export type ExecutedCriterion = DetectionCriterion | ExclusionCriterion;
