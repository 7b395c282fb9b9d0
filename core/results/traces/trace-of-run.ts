import type { Run, RunAccount, RunContent, Variant } from "../../../schemas/run.ts";
import type { Span, Trace } from "../../../schemas/trace.ts";
import type { Step } from "../../../schemas/transcript.ts";

export interface NamedRun extends RunContent, Pick<Run, "id" | "caseId" | "round"> {
  /** Its name, not its hash. */
  variant?: string;
}

/** A stored run in the shape of a logged one. The store keeps no dates, so no span has one. */
export function traceOfRun(run: NamedRun, account: RunAccount | undefined, task?: string): Trace {
  const { id, caseId, variant, round, outcome, output, costUsd, seconds } = run;
  return {
    place: "/",
    name: id,
    caseId,
    variant,
    round,
    task,
    outcome,
    reason: account?.reason ?? account?.cause,
    output,
    costUsd,
    seconds,
    spans: account?.steps.map(spanOfStep) ?? [],
  };
}

export function withIsolation(trace: Trace, variant: Variant | undefined): Trace {
  return variant?.isolation === "none" ? { ...trace, isolation: "none" } : trace;
}

function spanOfStep(step: Step, index: number): Span {
  // A step holds 0 for a time that its log or its service did not give.
  const seconds = step.seconds > 0 ? step.seconds : undefined;
  const common = { place: `/steps/${index}`, seconds, error: step.error };
  if (step.kind === "tool") {
    const { tool, input, result, sent, notes, gap, translator } = step;
    return { kind: "tool", ...common, name: tool, input, result, sent, notes, gap, translator };
  }
  const { model, text, inputTokens, outputTokens, costUsd } = step;
  return { kind: "model", ...common, name: model, text, inputTokens, outputTokens, costUsd };
}
