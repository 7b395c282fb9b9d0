import { z } from "zod";
import { Failure, Problem } from "./error.ts";
import { FingerprintSummary } from "./fingerprint.ts";
import { JudgeRef } from "./judge.ts";
import { Count, Hash } from "./primitives.ts";
import { WrongTruths } from "./spot-check.ts";
import { Gate } from "./statement.ts";

export const PinSummary = z.object({
  version: z.int(),
  superseded: z.boolean(),
  signers: z.array(z.string()),
  waivers: z.array(
    z.object({
      environment: z.string().describe("For `secrets`, which is waived at the push, the dataset."),
      gate: z.enum([...Gate.options, "secrets"]),
      reason: z.string(),
    }),
  ),
  notes: z.array(z.string()),
  judge: JudgeRef.optional(),
  fingerprints: z.array(FingerprintSummary).optional().describe("Absent if no evidence is remote."),
});
export type PinSummary = z.infer<typeof PinSummary>;

/** How files that were once pinned have changed since. */
export const Departure = z.object({
  version: z.int().describe("The newest pinned one."),
  files: Count.describe("How many differ from it."),
  changes: z
    .array(z.object({ change: z.enum(["added", "removed", "changed"]), path: z.string() }))
    .describe("The first few of them."),
});
export type Departure = z.infer<typeof Departure>;

const common = { dataset: z.string(), problems: z.array(Problem) };

export const Verification = z.discriminatedUnion("ok", [
  z.object({
    ok: z.literal(true),
    ...common,
    hash: Hash,
    ...PinSummary.shape,
    wrongTruths: WrongTruths.nullable().describe("Null if the dataset has no spot check."),
    unchecked: z
      .array(z.string())
      .optional()
      .describe("The remote environments whose service was not asked."),
  }),
  z.object({
    ok: z.literal(false),
    ...common,
    hash: Hash.nullable().describe("Of the files as they are."),
    error: Failure,
  }),
]);
export type Verification = z.infer<typeof Verification>;
