import { z } from "zod";
import { CaseId, Hash } from "./primitives.ts";

export const Variant = z.object({
  hash: Hash,
  name: z.string(),
  family: z.string(),
  kind: z.enum(["imported"]),
});
export type Variant = z.infer<typeof Variant>;

export const Slot = z.object({
  caseId: CaseId,
  taskHash: Hash,
  variantHash: Hash,
  round: z.int().positive(),
});
export type Slot = z.infer<typeof Slot>;

export const RunOutcome = z.enum(["answered", "agent-failure", "harness-fault"]);
export type RunOutcome = z.infer<typeof RunOutcome>;

export const RunContent = z.object({
  outcome: RunOutcome,
  output: z.string(),
  costUsd: z.number().nonnegative().optional(),
  seconds: z.number().nonnegative().optional(),
});
export type RunContent = z.infer<typeof RunContent>;

export const Run = z.object({ id: Hash, ...Slot.shape, ...RunContent.shape, outputHash: Hash });
export type Run = z.infer<typeof Run>;
