import { z } from "zod";

export const Layer = z.enum(["answer", "investigation", "evidence", "conduct"]);
export type Layer = z.infer<typeof Layer>;

const common = {
  id: z.string().min(1).default("answer").describe("Unique within the case."),
  layer: Layer.default("answer"),
  description: z.string().optional(),
};

const keyed = {
  ...common,
  expected: z.string().describe("The key, exactly as typed."),
  accept: z.array(z.string()).default([]).describe("Other answers that are right too."),
  field: z.string().optional().describe("Read this field of a JSON reply, such as `verdict`."),
};

const caseSensitive = z.boolean().default(false);

export const ExactCriterion = z.strictObject({
  ...keyed,
  check: z.literal("exact"),
  caseSensitive,
});

export const ContainsCriterion = z.strictObject({
  ...keyed,
  check: z.literal("contains"),
  caseSensitive,
});

export const ChoiceCriterion = z.strictObject({
  ...keyed,
  check: z.literal("choice"),
  choices: z
    .array(z.string().min(1))
    .min(2)
    .optional()
    .describe("The valid answers. By default, the options that the task lists."),
});

export const PatternCriterion = z.strictObject({
  ...keyed,
  check: z.literal("pattern"),
  pattern: z.string().min(1).describe("A regular expression. Its last match is the answer."),
  caseSensitive,
});

export const NumberCriterion = z.strictObject({
  ...keyed,
  check: z.literal("number"),
  tolerance: z.number().nonnegative().default(0).describe("The largest difference that passes."),
});

export const SetCriterion = z.strictObject({ ...keyed, check: z.literal("set"), caseSensitive });

export const Criterion = z.discriminatedUnion("check", [
  ExactCriterion,
  ContainsCriterion,
  ChoiceCriterion,
  PatternCriterion,
  NumberCriterion,
  SetCriterion,
]);
export type Criterion = z.infer<typeof Criterion>;
export type CheckKind = Criterion["check"];
export type CriterionOf<Kind extends CheckKind> = Extract<Criterion, { check: Kind }>;
