import type { Span, Trace } from "../../../../schemas/trace.ts";
import { sum } from "../../../base/values.ts";

type Summary = Pick<Trace, "task" | "variant" | "output" | "costUsd" | "seconds">;

/** What spans tell of their run. Only the `own` ones, no subagent's, give the task and answer. */
export function summaryOf(
  spans: Span[],
  own: Span[] = spans.filter(({ parent }) => parent === undefined),
): Summary {
  const replies = own.filter((span) => span.kind === "model");
  const costs = spans.flatMap((span) => (span.kind === "model" ? [span.costUsd] : []));
  const known = costs.filter((cost) => cost !== undefined);
  return {
    task: own.filter((span) => span.kind === "message").find(({ name }) => name === "user")?.text,
    variant: replies.findLast(({ name }) => name !== UNNAMED_MODEL)?.name,
    output: replies.findLast(({ text }) => text)?.text ?? "",
    costUsd: known.length > 0 && known.length === costs.length ? sum(known) : undefined,
    seconds: secondsOf(spans),
  };
}

export const UNNAMED_MODEL = "assistant";

export function secondsBetween(start?: string, end?: string): number | undefined {
  if (start === undefined || end === undefined) return undefined;
  return Math.max(0, Date.parse(end) - Date.parse(start)) / 1000;
}

function secondsOf(spans: Span[]): number | undefined {
  let first = Infinity;
  let last = -Infinity;
  for (const { startedAt, seconds = 0 } of spans) {
    if (startedAt === undefined) continue;
    first = Math.min(first, Date.parse(startedAt));
    last = Math.max(last, Date.parse(startedAt) + seconds * 1000);
  }
  return last > first ? Math.round(last - first) / 1000 : undefined;
}
