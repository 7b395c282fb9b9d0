import type { Span, ToolSpan, Trace } from "../../../../../schemas/trace.ts";
import { CUT_OFF, type Log, type TraceFormat, type Warn } from "../format.ts";
import { logRecords } from "../json/log-records.ts";
import { otelSpans, type OtelSpan } from "./otel-spans.ts";
import { carriedFacts } from "../carried-facts.ts";
import type { Fields } from "../json/fields.ts";
import { ANSWERED, summaryOf, type Ending } from "../session.ts";
import { receivedMessages, sentMessages, type GenAiMessage } from "./gen-ai-messages.ts";
import { roleOf, spanOf, toolNameOf, type Role } from "./gen-ai-span.ts";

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

interface Entry {
  node: SpanNode;
  span: Span;
  sent: GenAiMessage[];
  received: GenAiMessage[];
  /** The tool calls that a model asked for and that have no span of their own. */
  unrecorded: ToolSpan[];
}

interface SpanNode {
  span: OtelSpan;
  role: Role;
  parent?: SpanNode;
  /** The nearest span above it that has a role. */
  holder?: SpanNode;
  /** Within a tool call, a model or an agent does not speak for the run. */
  isDelegated: boolean;
}

function genAiTrace(traceId: string, logged: OtelSpan[]): Trace {
  const place = logged[0]?.place ?? "/";
  const entries = spanTree(logged).map(entryOf);
  joinToolCalls(entries);
  const spans = linkedSpans(entries);
  const own = entries.filter(({ node }) => node.role !== "none" && !node.isDelegated);
  const agent = own.find(({ node }) => node.role === "agent");
  const summary = summaryOf(
    spans,
    own.map(({ span }) => span),
  );
  const output = replyIn(agent?.received ?? []) ?? summary.output;
  // The first call's earlier messages are the history of a conversation.
  const task = own
    .map(({ sent }) => sent.findLast(({ role, text }) => role === "user" && text !== "")?.text)
    .find((text) => text !== undefined);
  return {
    place,
    name: traceId,
    ...summary,
    task,
    output,
    ...endingOf(own),
    ...carriedFacts({ output, ...ownAttributes(agent?.node.span.attributes ?? {}) }),
    spans,
  };
}

function entryOf(node: SpanNode): Entry {
  const speaks = node.role === "model" || node.role === "agent";
  const span = spanOf(node.span, node.role);
  const received = speaks ? receivedMessages(node.span) : [];
  if (span.kind === "model") span.text = replyIn(received);
  return { node, span, sent: speaks ? sentMessages(node.span) : [], received, unrecorded: [] };
}

function replyIn(messages: GenAiMessage[]): string | undefined {
  return messages.findLast(({ text }) => text !== "")?.text;
}

/** A call may show in a model's reply, in a tool's span and in the next prompt. It counts once. */
function joinToolCalls(entries: Entry[]): void {
  const requested: { call: ToolSpan; asker: Entry }[] = [];
  const byId = new Map<string | undefined, ToolSpan>();
  for (const entry of entries) {
    const { span, sent, received } = entry;
    if (span.kind === "tool") {
      const request = takeRequest(requested, span);
      span.input ??= request?.input ?? null;
      span.loggedId ??= request?.loggedId;
      byId.set(span.loggedId, span);
    }
    if (span.kind !== "model") continue;
    for (const { id, result } of sent.flatMap(({ results }) => results)) {
      const call = id === undefined ? undefined : byId.get(id);
      if (call && call.result === undefined) call.result = result;
    }
    for (const { id, name, input } of received.flatMap(({ calls }) => calls)) {
      const call: ToolSpan = { kind: "tool", place: span.place, name, loggedId: id, input };
      requested.push({ call, asker: entry });
      byId.set(id, call);
    }
  }
  for (const { call, asker } of requested) asker.unrecorded.push(call);
}

/** By id, or else by name: some frameworks give a call an id of their own. */
function takeRequest(requested: { call: ToolSpan }[], span: ToolSpan): ToolSpan | undefined {
  const exact = requested.findIndex(({ call }) => call.loggedId && call.loggedId === span.loggedId);
  const index = exact >= 0 ? exact : requested.findIndex(({ call }) => call.name === span.name);
  return index < 0 ? undefined : requested.splice(index, 1)[0]?.call;
}

function linkedSpans(entries: Entry[]): Span[] {
  const spans: Span[] = [];
  const indexes = new Map<SpanNode | undefined, number>();
  for (const { node, span, unrecorded } of entries) {
    const parent = indexes.get(node.parent);
    indexes.set(node, spans.length);
    for (const one of [span, ...unrecorded]) spans.push({ ...one, parent });
  }
  return spans;
}

function endingOf(own: Entry[]): Ending {
  const [first] = own;
  if (!first) return { outcome: "harness-fault", reason: "The trace has no GenAI span." };
  const last = own.findLast(({ span }) => span.kind === "model");
  const reason = (first.node.role === "agent" ? first.span.error : undefined) ?? last?.span.error;
  if (reason !== undefined) return { outcome: "harness-fault", reason };
  // An agent's span is written last. Without one, a call for tools leaves the run unfinished.
  const isWaiting = last?.received.some(({ calls }) => calls.length > 0);
  return isWaiting && first.node.role !== "agent" ? CUT_OFF : ANSWERED;
}

/** `groundseal.case_id` as `caseId`. */
function ownAttributes(attributes: Fields): Fields {
  return Object.fromEntries(
    Object.entries(attributes)
      .filter(([key]) => key.startsWith("groundseal."))
      .map(([key, value]) => [
        key
          .slice("groundseal.".length)
          .replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
        value,
      ]),
  );
}

/** A trace's spans in order of time, each after its parent, and each call in one span only. */
function spanTree(spans: OtelSpan[]): SpanNode[] {
  const nodes = new Map<OtelSpan, SpanNode>();
  const byId = new Map(spans.map((span) => [span.id ?? span.place, span]));
  for (const span of spans.toSorted((one, other) => (one.start ?? 0) - (other.start ?? 0))) {
    // Clocks differ between hosts, so a child may seem to start before its parent.
    const line = new Set<OtelSpan>();
    let next: OtelSpan | undefined = span;
    for (; next && !nodes.has(next) && !line.has(next); next = byId.get(next.parentId ?? "")) {
      line.add(next);
    }
    let parent = next && nodes.get(next);
    for (const member of [...line].reverse()) {
      parent = nodeOf(member, parent);
      nodes.set(member, parent);
    }
  }
  mergeRepeats([...nodes.values()]);
  return [...nodes.values()];
}

function nodeOf(span: OtelSpan, parent: SpanNode | undefined): SpanNode {
  const holder = parent?.role === "none" ? parent.holder : parent;
  const isDelegated = parent !== undefined && (parent.isDelegated || parent.role === "tool");
  return { span, role: roleOf(span), parent, holder, isDelegated };
}

/** A framework and the client under it each record the same call. The innermost stands for it. */
function mergeRepeats(nodes: SpanNode[]): void {
  const repeats = new Map<SpanNode, SpanNode[]>();
  for (const node of nodes) {
    const { holder, role, span } = node;
    if (holder?.role !== role) continue;
    if (role === "model" || (role === "tool" && toolNameOf(span) === toolNameOf(holder.span))) {
      repeats.set(holder, [...(repeats.get(holder) ?? []), node]);
    }
  }
  for (const [outer, [inner, ...others]] of repeats) {
    outer.role = "none";
    if (!inner || others.length > 0) continue;
    inner.span.attributes = { ...outer.span.attributes, ...inner.span.attributes };
    if (inner.span.events.length === 0) inner.span.events = outer.span.events;
  }
}
