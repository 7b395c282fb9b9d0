import type { Task } from "../../../schemas/case.ts";
import type { Conditions } from "../../dataset/loading/conditions.ts";
import type { Environment } from "../../dataset/loading/dataset.ts";
import { plural } from "../../base/system/text.ts";
import type { Survey, TimeSpan } from "../engine/engine.ts";

export function environmentWarnings(
  { definition: { clock }, cases }: Environment,
  surveys: Survey[],
): string[] {
  const isClockless = clock === undefined && cases.some(({ content }) => !content.task.clock);
  return [
    ...(isClockless ? ["it has no `clock`, so now() is the real time and answers will drift"] : []),
    ...surveys.flatMap(({ table, timeColumn, laterRows }) => {
      if (laterRows > 0) return `${table}: the clock hides ${plural(laterRows, "later row")}`;
      if (timeColumn !== undefined || isClockless) return [];
      return `${table}: no field is known to hold the time, so the clock hides nothing. Set \`time\` to a field, or to false`;
    }),
  ];
}

/** What all cases share is expected to reach beyond one case's window, but it must reach into it. */
export function emptyWindow(
  { clock, window }: Task,
  conditions: Conditions,
  surveys: Survey[],
): string[] {
  const timed = surveys.filter(({ span, laterRows }) => span !== undefined || laterRows > 0);
  if (timed.length === 0 || (clock ?? window) === undefined) return [];
  const { from, to } = boundsOf(window);
  const overlaps = ({ span }: Survey): boolean =>
    span !== undefined && Date.parse(span.latest) >= from && Date.parse(span.earliest) <= to;
  if (timed.some(overlaps)) return [];
  const spans = timed.flatMap(({ table, span }) => (span ? `${table} ${showSpan(span)}` : []));
  return spans.length === 0
    ? [`all the evidence is later than its clock, ${conditions.clock ?? ""}`]
    : [`all the evidence lies outside its window: ${spans.join("; ")}`];
}

export function strayEvidence({ window }: Task, added: Survey[]): string[] {
  const { from, to } = boundsOf(window);
  return added.flatMap(({ table, span, laterRows }) => [
    ...(laterRows > 0
      ? [`its clock hides ${plural(laterRows, "row")} that it adds to ${table}`]
      : []),
    ...(span && (Date.parse(span.earliest) < from || Date.parse(span.latest) > to)
      ? [`what it adds to ${table} ${showSpan(span)}, which goes outside its window`]
      : []),
  ]);
}

function boundsOf(window: Task["window"]): { from: number; to: number } {
  return {
    from: window ? Date.parse(window.from) : -Infinity,
    to: window?.to === undefined ? Infinity : Date.parse(window.to),
  };
}

function showSpan({ earliest, latest }: TimeSpan): string {
  return `runs from ${earliest} to ${latest}`;
}
