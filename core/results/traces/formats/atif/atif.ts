import type { Span, Trace } from "../../../../../schemas/trace.ts";
import { carriedFacts } from "../carried-facts.ts";
import { CUT_OFF } from "../cut-off.ts";
import type { Log, TraceFormat, Warn } from "../format.ts";
import { amountOf, fieldsOf, labelOf } from "../json/fields.ts";
import { logRecords, type LogRecord } from "../json/log-records.ts";
import { summaryOf } from "../span-summary.ts";
import { addTrajectory } from "./trajectory-spans.ts";

const MARKS = [
  /"schema_version"\s*:\s*"ATIF-/,
  /"step_id"\s*:\s*1\s*,[^{}]{0,200}"source"\s*:\s*"(system|user|agent)"/,
  // With sorted keys, the tools' definitions may fill the whole head.
  /^\s*\{\s*"agent"\s*:\s*\{[^]*"tool_definitions"\s*:/,
];

/** Harbor's Agent Trajectory Interchange Format. */
export const atif: TraceFormat = {
  recognises: (head) => MARKS.some((mark) => mark.test(head.toString())),
  traces,
};

async function* traces(log: Log, warn: Warn): AsyncGenerator<Trace> {
  for await (const record of logRecords(log, warn)) {
    if (!Array.isArray(record.fields.steps)) {
      warn(`${log.name} has no steps at ${record.place}.`);
      continue;
    }
    const trace = traceOf(record);
    const sequel = labelOf(record.fields.continued_trajectory_ref);
    if (sequel === undefined) yield trace;
    else {
      warn(`${log.name} goes on in ${sequel}, which has the run's answer.`);
      yield { ...trace, outcome: "harness-fault", reason: `The run goes on in ${sequel}.` };
    }
  }
}

function traceOf({ fields, place, bytes, isCutOff }: LogRecord): Trace {
  const spans: Span[] = [];
  addTrajectory(spans, fields, place);
  const summary = summaryOf(spans);
  const agent = fieldsOf(fields.agent);
  return {
    place,
    bytes,
    name: labelOf(fields.trajectory_id) ?? labelOf(fields.session_id) ?? place,
    ...summary,
    variant: labelOf(agent.model_name) ?? summary.variant ?? labelOf(agent.name),
    costUsd: amountOf(fieldsOf(fields.final_metrics).total_cost_usd) ?? summary.costUsd,
    outcome: "answered",
    ...carriedFacts(fieldsOf(fields.extra).groundseal),
    ...(isCutOff && CUT_OFF),
    spans,
  };
}
