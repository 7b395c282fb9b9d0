import { z } from "zod";
import { CaseId, Hash } from "./primitives.ts";
import { Serving } from "./serving.ts";
import { Transcript } from "./transcript.ts";

export const Variant = z.object({
  hash: Hash,
  name: z.string(),
  family: z.string(),
  kind: z.enum(["imported", "model", "command", "http", "kibana", "outside"]),
  isolation: z
    .enum(["sandbox", "none"])
    .optional()
    .describe("Of a command or an outside harness. With `none`, it could have read the truth."),
  parts: z.record(z.string(), z.string()).optional().describe("What its hash was made of."),
});
export type Variant = z.infer<typeof Variant>;

/** A variant whose file is there but cannot be read, so that the state that ran last counts. */
export const UnreadableVariant = z.object({ name: z.string(), cause: z.string() });
export type UnreadableVariant = z.infer<typeof UnreadableVariant>;

export const Slot = z.object({
  caseId: CaseId,
  taskHash: Hash,
  variantHash: Hash,
  round: z.int().positive(),
});
export type Slot = z.infer<typeof Slot>;

export const RunOutcome = z.enum(["answered", "agent-failure", "harness-fault"]);
export type RunOutcome = z.infer<typeof RunOutcome>;

/** How a run went. One that was imported from a table of answers has no account. */
export const RunAccount = Transcript.extend({
  cause: z.string().optional().describe("Of an agent failure or a harness fault, in a word."),
  reason: z.string().optional(),
  claim: z.string().optional().describe("Kept so that the run's id can be derived again."),
  servedBy: z.array(Serving).optional().describe("Where its variant's models were called."),
  origin: z
    .object({ source: Hash, place: z.string() })
    .optional()
    .describe("Of a run imported from a log: the stored source, and the trace's place in it."),
  scored: z
    .record(z.string(), z.boolean())
    .optional()
    .describe("Whether its log passed it, by scorer. Only where a `logged` criterion needs it."),
});
export type RunAccount = z.infer<typeof RunAccount>;

export const RunContent = z.object({
  outcome: RunOutcome,
  output: z.string(),
  costUsd: z.number().nonnegative().optional(),
  seconds: z.number().nonnegative().optional(),
});
export type RunContent = z.infer<typeof RunContent>;

export const Run = z.object({ id: Hash, ...Slot.shape, ...RunContent.shape, outputHash: Hash });
export type Run = z.infer<typeof Run>;
