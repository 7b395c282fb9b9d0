import { fieldsOf, labelOf, LATEST_TIME, listOf, numberOf, type Fields } from "../json/fields.ts";
import type { LogRecord } from "../json/log-records.ts";

/** A span, whichever way it was encoded. */
export interface OtelSpan {
  place: string;
  traceId: string;
  id?: string;
  parentId?: string;
  name: string;
  /** In milliseconds since 1970, as is `end`. */
  start?: number;
  end?: number;
  attributes: Fields;
  events: { name: string; attributes: Fields }[];
  error?: string;
}

interface Found {
  fields: Fields;
  place: string;
}

const ERROR_CODES = new Set<unknown>([2, "STATUS_CODE_ERROR", "ERROR"]);

export function otelSpans({ fields, place }: LogRecord): OtelSpan[] {
  // A line can hold several traces, and each needs a place of its own.
  const root = { fields, place: place.startsWith("line") ? `${place}#` : place.replace(/\/$/, "") };
  // Tempo's and Jaeger's newer APIs wrap OTLP.
  const wrapped = ["trace", "result"].map((key) => ({
    fields: fieldsOf(fields[key]),
    place: `${root.place}/${key}`,
  }));
  const resources = within([root, ...wrapped], "resourceSpans", "resource_spans", "batches");
  const scopes = within(resources, "scopeSpans", "scope_spans", "instrumentationLibrarySpans");
  return [
    ...within(scopes, "spans").map(fromOtlp),
    ...within([root, ...within([root], "data")], "spans").map(fromJaeger),
  ].filter(({ traceId }) => traceId !== "");
}

function within(holders: Found[], ...keys: string[]): Found[] {
  return holders.flatMap(({ fields, place }) =>
    keys.flatMap((key) =>
      listOf(fields[key]).map((item, at) => ({
        fields: fieldsOf(item),
        place: `${place}/${key}/${at}`,
      })),
    ),
  );
}

function fromOtlp({ fields: span, place }: Found): OtelSpan {
  const status = fieldsOf(span.status);
  return {
    place,
    traceId: idOf(span.traceId ?? span.trace_id) ?? "",
    id: idOf(span.spanId ?? span.span_id),
    parentId: idOf(span.parentSpanId ?? span.parent_span_id),
    name: labelOf(span.name) ?? "unknown",
    start: timeIn(numberOf(span.startTimeUnixNano ?? span.start_time_unix_nano) / 1e6),
    end: timeIn(numberOf(span.endTimeUnixNano ?? span.end_time_unix_nano) / 1e6),
    attributes: attributesOf(span.attributes),
    events: listOf(span.events)
      .map(fieldsOf)
      .map((event) => ({
        name: labelOf(event.name) ?? "",
        attributes: attributesOf(event.attributes),
      })),
    error: ERROR_CODES.has(status.code) ? (labelOf(status.message) ?? "error") : undefined,
  };
}

function fromJaeger({ fields: span, place }: Found): OtelSpan {
  const attributes = attributesOf(span.tags);
  const hasFailed = attributes.error === true || ERROR_CODES.has(attributes["otel.status_code"]);
  const parent = listOf(span.references)
    .map(fieldsOf)
    .find(({ refType }) => refType === "CHILD_OF");
  return {
    place,
    traceId: idOf(span.traceID) ?? "",
    id: idOf(span.spanID),
    parentId: idOf(parent?.spanID ?? span.parentSpanID),
    name: labelOf(span.operationName) ?? "unknown",
    start: timeIn(numberOf(span.startTime) / 1e3),
    end: timeIn((numberOf(span.startTime) + numberOf(span.duration)) / 1e3),
    attributes,
    events: listOf(span.logs)
      .map((entry) => attributesOf(fieldsOf(entry).fields))
      .map((fields) => ({ name: labelOf(fields.event) ?? "", attributes: fields })),
    error: hasFailed ? (labelOf(attributes["otel.status_description"]) ?? "error") : undefined,
  };
}

/** OTLP asks for hex, but Tempo and protobuf's own printers write base64. */
function idOf(logged: unknown): string | undefined {
  const id = labelOf(logged);
  return id?.endsWith("=") ? Buffer.from(id, "base64").toString("hex") : id?.toLowerCase();
}

function timeIn(milliseconds: number): number | undefined {
  return milliseconds > 0 && milliseconds < LATEST_TIME ? milliseconds : undefined;
}

function attributesOf(pairs: unknown): Fields {
  return Object.fromEntries(
    listOf(pairs)
      .map(fieldsOf)
      .map(({ key, value }) => [labelOf(key) ?? "", valueOf(value)]),
  );
}

/** OTLP wraps each value in an object that names its type. Jaeger's are bare. */
function valueOf(value: unknown): unknown {
  if (typeof value !== "object") return value;
  const [type = "", inner] = Object.entries(fieldsOf(value))[0] ?? [];
  if (/^(int|double)/.test(type)) return Number.isFinite(numberOf(inner)) ? numberOf(inner) : null;
  if (type.startsWith("array")) return listOf(fieldsOf(inner).values).map(valueOf);
  return type.startsWith("kvlist") ? attributesOf(fieldsOf(inner).values) : inner;
}
