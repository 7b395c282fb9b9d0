import { CarriedFacts } from "../../../../schemas/trace-export.ts";
import type { Trace } from "../../../../schemas/trace.ts";

export function factsToCarry(trace: Trace): CarriedFacts {
  return CarriedFacts.parse({ ...trace, version: 1 });
}

/** Nothing, unless groundseal wrote the log. Then what is absent is unknown, and not guessed. */
export function carriedFacts(value: unknown): Partial<Trace> {
  const facts = CarriedFacts.safeParse(value).data;
  if (!facts) return {};
  const { name, caseId, variant, round, outcome, reason, output, costUsd, seconds } = facts;
  return { name, caseId, variant, round, outcome, reason, output, costUsd, seconds };
}
