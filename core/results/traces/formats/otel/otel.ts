import type { Trace } from "../../../../../schemas/trace.ts";
import { CUT_OFF } from "../cut-off.ts";
import type { Log, TraceFormat, Warn } from "../format.ts";
import { logRecords } from "../json/log-records.ts";
import { genAiTrace } from "./gen-ai-trace.ts";
import { otelSpans, type OtelSpan } from "./otel-spans.ts";

const MARK = /"(resourceSpans|resource_spans|scopeSpans|instrumentationLibrarySpans|spanID)"\s*:/;

/** OpenTelemetry spans as OTLP JSON, or as Tempo or Jaeger export them. */
export const otel: TraceFormat = { recognises: (head) => MARK.test(head.toString()), traces };

/** A trace may be spread over the whole log, so a first pass finds where each one ends. */
async function* traces(log: Log, warn: Warn): AsyncGenerator<Trace> {
  const lastPlaces = new Map<string, string>();
  for await (const record of logRecords(log, () => undefined)) {
    for (const { traceId } of otelSpans(record)) lastPlaces.set(traceId, record.place);
  }
  // By span id, since a collector that retries writes a span twice.
  const open = new Map<string, Map<string, OtelSpan>>();
  for await (const record of logRecords(log, warn)) {
    const spans = otelSpans(record);
    if (spans.length === 0) warn(`${log.name} has no spans at ${record.place}.`);
    for (const span of spans) {
      const known = open.get(span.traceId) ?? new Map<string, OtelSpan>();
      open.set(span.traceId, known.set(span.id ?? String(known.size), span));
    }
    for (const [traceId, known] of open) {
      if (lastPlaces.get(traceId) !== record.place) continue;
      open.delete(traceId);
      yield { ...genAiTrace(traceId, [...known.values()]), ...(record.isCutOff && CUT_OFF) };
    }
  }
}
