import type { Trace } from "../../../../schemas/trace.ts";

/** A run whose end is missing must not be graded on the last thing that it happened to say. */
export const CUT_OFF = {
  outcome: "harness-fault",
  reason: "The log is cut off within this run.",
} as const satisfies Partial<Trace>;
