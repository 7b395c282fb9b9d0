import { z } from "zod";
import { Trace } from "./trace.ts";

export const TraceExportFormat = z.enum(["otlp", "atif"]);
export type TraceExportFormat = z.infer<typeof TraceExportFormat>;

/** What an export says of a run beyond its format's own fields. It never holds a key. */
export const CarriedFacts = Trace.pick({
  name: true,
  caseId: true,
  variant: true,
  round: true,
  isolation: true,
  outcome: true,
  reason: true,
  output: true,
  costUsd: true,
  seconds: true,
}).extend({ version: z.literal(1) });
export type CarriedFacts = z.infer<typeof CarriedFacts>;
