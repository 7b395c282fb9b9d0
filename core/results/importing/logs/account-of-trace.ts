import type { RunAccount } from "../../../../schemas/run.ts";
import type { Span, Trace } from "../../../../schemas/trace.ts";
import type { Step } from "../../../../schemas/transcript.ts";
import { openedResult } from "../../traces/opened-result.ts";

export function accountOfTrace(trace: Trace, source: string): RunAccount & { claim: string } {
  const { place, reason } = trace;
  return { version: 1, steps: stepsOf(trace), reason, claim: source, origin: { source, place } };
}

/** A time that the log does not give is 0. */
export function stepsOf({ spans }: Trace): Step[] {
  const timeOf = ({ startedAt = "" }: Span): number => Date.parse(startedAt);
  const start = spans.map(timeOf).reduce((first, time) => (time < first ? time : first), Infinity);
  return spans.flatMap((span): Step[] => {
    const { name, seconds = 0, error } = span;
    const timed = { at: (timeOf(span) - start) / 1000 || 0, seconds };
    if (span.kind === "tool") {
      const { result, isError } = openedResult(span.result);
      const failure = error ?? (isError ? "The tool reported an error." : undefined);
      return [{ kind: "tool", ...timed, tool: name, input: span.input, result, error: failure }];
    }
    if (span.kind !== "model") return [];
    const { inputTokens, outputTokens, costUsd, text } = span;
    return [
      { kind: "model", ...timed, model: name, inputTokens, outputTokens, costUsd, text, error },
    ];
  });
}
