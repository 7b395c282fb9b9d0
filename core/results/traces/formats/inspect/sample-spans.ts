import type { Span } from "../../../../../schemas/trace.ts";
import {
  amountOf,
  countOf,
  fieldsOf,
  jsonOf,
  labelOf,
  listOf,
  textOf,
  timeOf,
  type Fields,
} from "../json/fields.ts";
import { messageSpans } from "../messages/message-spans.ts";

/** Events tell more than messages, which a solver may trim, but not every log has them. */
export function sampleSpans(sample: Fields, place: string): Span[] {
  const told = messageSpans(listOf(sample.messages), (index) => `${place}/messages/${index}`);
  const events = listOf(sample.events).map(fieldsOf);
  if (!events.some(({ event }) => event === "model")) return told;
  const spans: Span[] = told.filter(({ kind }) => kind === "message");
  const groups = new Map<unknown, number>();
  const add = (event: Fields, at: string, holder?: number): void => {
    if (event.event === "span_end") return;
    const index = spans.length;
    const opens = event.event === "span_begin";
    const parent = groups.get(opens ? event.parent_id : event.span_id) ?? holder;
    if (opens && event.id !== undefined) groups.set(event.id, index);
    spans.push({ ...eventSpan(event, at), parent });
    for (const [n, inner] of listOf(event.events).entries())
      add(fieldsOf(inner), `${at}/events/${n}`, index);
  };
  for (const [index, event] of events.entries()) add(event, `${place}/events/${index}`);
  // Agents that run their own tools leave calls in the messages alone.
  return spans.some(({ kind }) => kind === "tool")
    ? spans
    : [...spans, ...told.filter(({ kind }) => kind === "tool")];
}

function eventSpan(event: Fields, place: string): Span {
  const common = {
    place,
    loggedId: labelOf(event.id),
    startedAt: timeOf(event.timestamp),
    seconds: amountOf(event.working_time),
    error: labelOf(event.error) ?? labelOf(fieldsOf(event.error).message),
  };
  if (event.event === "tool") {
    const result = event.pending === true ? undefined : jsonOf(event.result);
    return {
      kind: "tool",
      ...common,
      name: labelOf(event.function) ?? "unknown",
      input: jsonOf(event.arguments),
      result,
    };
  }
  if (event.event !== "model") {
    return { kind: "other", ...common, name: labelOf(event.name ?? event.event) ?? "unknown" };
  }
  const usage = fieldsOf(fieldsOf(event.output).usage);
  const fresh = countOf(usage.input_tokens);
  const cached =
    (countOf(usage.input_tokens_cache_read) ?? 0) + (countOf(usage.input_tokens_cache_write) ?? 0);
  const outputTokens = countOf(usage.output_tokens);
  // Some providers count cached tokens within the input. The total tells which do.
  const isWithin = (fresh ?? 0) + (outputTokens ?? 0) === usage.total_tokens;
  return {
    kind: "model",
    ...common,
    name: labelOf(event.model) ?? "unknown",
    text: completionOf(event.output),
    inputTokens: fresh === undefined || isWithin ? fresh : fresh + cached,
    outputTokens,
    costUsd: amountOf(usage.total_cost),
  };
}

export function completionOf(output: unknown): string {
  const { completion, choices } = fieldsOf(output);
  return labelOf(completion) ?? textOf(fieldsOf(fieldsOf(listOf(choices)[0]).message).content);
}
