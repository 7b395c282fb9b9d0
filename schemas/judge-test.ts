import { z } from "zod";
import { Layer } from "./criteria/common.ts";
import { FileNotes } from "./error.ts";
import { JudgeLimits, JudgeVerdict } from "./judge.ts";
import { Count, FormatVersion, Hash, Name } from "./primitives.ts";
import { envelope, signed } from "./statement.ts";
import { Step } from "./transcript.ts";

export const Label = z.enum(["pass", "fail"]);
export type Label = z.infer<typeof Label>;

const Verdict = JudgeVerdict.shape.verdict;
const Share = z.number().min(0).max(1);

/** An answer, a criterion, and what a judge ought to say of them. */
export const Example = z.object({
  version: FormatVersion,
  id: z.string().min(1),
  kind: z.string().optional().describe("Results are also shown for each kind."),
  criterion: z.string().min(1),
  reference: z.string().optional().describe("An answer that is known to be right."),
  layer: Layer.default("answer"),
  input: z.string().describe("What the agent was asked."),
  output: z.string().describe("What it answered."),
  steps: z.array(Step).optional().describe("Its tool calls, with their results."),
  label: Label,
  labelledBy: z.string().optional().describe("An example labelled by `model` cannot certify."),
});
export type Example = z.infer<typeof Example>;

/** What a judge said of one example. */
export const Answer = z.object({
  verdict: Verdict,
  reason: z.string().optional(),
  seconds: z.number().optional(),
  costUsd: z.number().optional(),
});
export type Answer = z.infer<typeof Answer>;

export const Agreement = z.object({
  examples: Count,
  falsePasses: Count,
  labelledFail: Count,
  falsePassRate: Share.nullable().describe("Of the examples labelled fail, if there are any."),
  falsePassBound: Share.describe("Exact, one-sided, at 95% confidence."),
  falseFails: Count,
  labelledPass: Count,
  falseFailRate: Share.nullable().describe("Of the examples labelled pass, if there are any."),
  unsettled: Count,
  kappa: z.number().nullable().describe("Cohen's. An unsettled verdict agrees with no label."),
});
export type Agreement = z.infer<typeof Agreement>;

const Figures = Agreement.extend({
  seconds: z.number().nullable().describe("Summed over the examples. Null if unknown."),
  costUsd: z.number().nullable().describe("Null if unknown, which is not zero."),
});
export type Figures = z.infer<typeof Figures>;

export const JudgeTest = z.object({
  judge: z.string(),
  pin: Hash.nullable().describe("Null for saved verdicts, which no pin vouches for."),
  ...Figures.shape,
  kinds: z.array(z.object({ kind: z.string(), ...Figures.shape })),
  mistakes: z
    .array(
      z.object({ id: z.string(), label: Label, verdict: Verdict, reason: z.string().optional() }),
    )
    .describe("False passes, then false fails, then unsettled verdicts."),
  duplicates: Count.describe("Rows that repeat an earlier example's content."),
  fresh: Count.describe("The examples of this test that count towards a certificate."),
  record: z.string().nullable().describe("The file that notes the use of these examples."),
  notes: FileNotes,
});
export type JudgeTest = z.infer<typeof JudgeTest>;

/** Which examples a judge has met. It names them by content, and holds none of their text. */
export const TestRecord = z.object({
  version: FormatVersion,
  judge: z.string(),
  pin: Hash.nullable(),
  tuning: z.boolean(),
  results: z.array(
    z.object({
      example: Hash,
      label: Label,
      verdict: Verdict,
      modelLabelled: z.boolean().optional(),
    }),
  ),
});
export type TestRecord = z.infer<typeof TestRecord>;

/** A live test, as its workflow gets it. Each batch names a list of examples in the store. */
export const JudgeTestOrder = z.object({
  judge: Name,
  pin: Hash,
  examples: Count,
  batches: z.array(Hash),
});
export type JudgeTestOrder = z.infer<typeof JudgeTestOrder>;

/** An in-toto Statement whose subject is the judge pin. */
export const JudgeStatement = z.object({
  ...envelope,
  predicate: z.object({
    kind: z.literal("judge"),
    ...signed,
    judge: Name,
    ...Agreement.shape,
    limits: JudgeLimits,
    tests: z.array(Hash).describe("The test records that the figures come from."),
  }),
});
export type JudgeStatement = z.infer<typeof JudgeStatement>;

export const JudgeCertified = z.object({
  judge: Name,
  pin: Hash,
  ...Agreement.shape,
  limits: JudgeLimits,
  signer: z.string(),
  record: z.string(),
});
export type JudgeCertified = z.infer<typeof JudgeCertified>;

export const RunLabelled = z.object({
  id: z.string(),
  label: Label,
  was: Label.nullable().describe("The label that this one replaced."),
  file: z.string(),
  examples: Count.describe("In that file now."),
});
export type RunLabelled = z.infer<typeof RunLabelled>;
