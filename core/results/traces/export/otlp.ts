import type { Span, Trace } from "../../../../schemas/trace.ts";
import { sha256 } from "../../../base/data.ts";
import { factsToCarry } from "../formats/carried-facts.ts";

type Attributes = Record<string, string | number | boolean | undefined>;

interface Described {
  name: string;
  kind: number;
  attributes: Attributes;
}

interface Timed {
  span: Span;
  start: number;
  end: number;
}

const INTERNAL = 1;
const CLIENT = 3;
const STATUS_ERROR = 2;

/** One request in OTLP's JSON encoding, by the GenAI conventions: an agent's span over its calls. */
export function toOtlp(trace: Trace, now: number = Date.now()): object {
  const traceId = sha256(JSON.stringify(trace)).slice(0, 32);
  const idOf = (index = -1): string => sha256(`${traceId} ${index}`).slice(0, 16);
  const timed = timeline(trace.spans, now);
  const start = timed.reduce((first, one) => Math.min(first, one.start), timed[0]?.start ?? now);
  const end = timed.reduce(
    (last, one) => Math.max(last, one.end),
    start + (trace.seconds ?? 0) * 1000,
  );
  const failure = trace.outcome === "answered" ? undefined : (trace.reason ?? trace.outcome);
  const spans = [
    { traceId, spanId: idOf(), ...encoded(describeRun(trace), { start, end }, failure) },
    ...timed.map(({ span, ...times }, index) => ({
      traceId,
      spanId: idOf(index),
      parentSpanId: idOf(span.parent),
      ...encoded(describeSpan(span), times, span.error),
    })),
  ];
  const resource = { attributes: keyValues({ "service.name": "groundseal" }) };
  return { resourceSpans: [{ resource, scopeSpans: [{ scope: { name: "groundseal" }, spans }] }] };
}

/** OTLP needs times. A span without a date follows the one before it, and is marked. */
function timeline(spans: Span[], now: number): Timed[] {
  const firstDate = spans.find(({ startedAt }) => startedAt)?.startedAt;
  let end = firstDate === undefined ? now : Date.parse(firstDate);
  return spans.map((span) => {
    const start = span.startedAt === undefined ? end : Date.parse(span.startedAt);
    end = start + (span.seconds ?? 0) * 1000;
    return { span, start, end };
  });
}

function describeRun(trace: Trace): Described {
  const { output, ...facts } = factsToCarry(trace);
  const own = Object.entries(facts).map(
    ([key, value]) => [`groundseal.${key.replace(/[A-Z]/g, "_$&").toLowerCase()}`, value] as const,
  );
  return {
    name: `invoke_agent ${trace.variant ?? ""}`.trim(),
    kind: INTERNAL,
    attributes: {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.agent.name": trace.variant,
      "gen_ai.input.messages": messages("user", trace.task),
      "gen_ai.output.messages": messages("assistant", output),
      // A reader would take an empty answer for a missing one.
      "groundseal.output": output === "" ? "" : undefined,
      "groundseal.undated": trace.spans.some(({ startedAt }) => startedAt) ? undefined : true,
      ...Object.fromEntries(own),
    },
  };
}

function describeSpan(span: Span): Described {
  const marks = {
    "groundseal.undated": span.startedAt === undefined || undefined,
    "groundseal.untimed": span.seconds === undefined || undefined,
  };
  if (span.kind === "model") {
    const attributes = {
      "gen_ai.operation.name": "chat",
      "gen_ai.request.model": span.name,
      "gen_ai.usage.input_tokens": span.inputTokens,
      "gen_ai.usage.output_tokens": span.outputTokens,
      "gen_ai.output.messages": messages("assistant", span.text),
      "groundseal.cost_usd": span.costUsd,
    };
    return { name: `chat ${span.name}`, kind: CLIENT, attributes: { ...attributes, ...marks } };
  }
  if (span.kind === "tool") {
    const attributes = {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": span.name,
      "gen_ai.tool.call.id": span.loggedId,
      "gen_ai.tool.call.arguments": JSON.stringify(span.input),
      "gen_ai.tool.call.result":
        span.result === undefined ? undefined : JSON.stringify(span.result),
    };
    return {
      name: `execute_tool ${span.name}`,
      kind: INTERNAL,
      attributes: { ...attributes, ...marks },
    };
  }
  const text = span.kind === "message" ? span.text : undefined;
  return { name: span.name, kind: INTERNAL, attributes: { "groundseal.message": text, ...marks } };
}

function messages(role: "user" | "assistant", content: string | undefined): string | undefined {
  if (content === undefined) return undefined;
  const ending = role === "assistant" && { finish_reason: "stop" };
  return JSON.stringify([{ role, parts: [{ type: "text", content }], ...ending }]);
}

function encoded(
  { name, kind, attributes }: Described,
  { start, end }: Omit<Timed, "span">,
  error?: string,
): object {
  return {
    name,
    kind,
    startTimeUnixNano: nanoseconds(start),
    endTimeUnixNano: nanoseconds(end),
    attributes: keyValues({
      ...attributes,
      "error.type": error === undefined ? undefined : "_OTHER",
    }),
    status: error === undefined ? {} : { code: STATUS_ERROR, message: wellFormed(error) },
  };
}

function nanoseconds(milliseconds: number): string {
  return String(BigInt(Math.round(milliseconds * 1000)) * 1000n);
}

function keyValues(attributes: Attributes): object[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : [{ key, value: anyValue(value) }],
  );
}

function anyValue(value: string | number | boolean): object {
  if (typeof value === "string") return { stringValue: wellFormed(value) };
  if (typeof value === "boolean") return { boolValue: value };
  return Number.isSafeInteger(value) ? { intValue: String(value) } : { doubleValue: value };
}

/** Protobuf refuses half a surrogate pair. */
function wellFormed(text: string): string {
  return Buffer.from(text).toString();
}
