import type { Span, ToolSpan } from "../../../../../schemas/trace.ts";
import { countOf, fieldsOf, jsonOf, labelOf, listOf, textOf, type Fields } from "../json/fields.ts";
import { decoded } from "../tool-content.ts";

const SPEAKERS = new Set(["user", "system", "developer"]);
/** As Gemini and LangChain call them. */
const OTHER_ROLES = new Map(Object.entries({ model: "assistant", ai: "assistant", human: "user" }));
const CALLS = new Set<unknown>(["function_call", "tool_use", "custom_tool_call"]);
const RESULTS = new Set<unknown>([
  "tool",
  "function",
  "function_call_output",
  "custom_tool_call_output",
  "tool_result",
]);

/** The spans of a conversation, with each tool result joined to its call. */
export function messageSpans(messages: unknown[], placeOf: (index: number) => string): Span[] {
  const spans: Span[] = [];
  for (const [index, value] of messages.entries()) {
    const message = fieldsOf(value);
    const place = placeOf(index);
    const name = roleOf(message) ?? labelOf(message.type) ?? "unknown";
    if (name === "assistant") addReply(spans, message, place);
    else if (SPEAKERS.has(name)) addSpeech(spans, message, name, place);
    else if (CALLS.has(name)) spans.push(callSpan(message, place));
    else if (RESULTS.has(name)) addResult(spans, message, place);
    else spans.push({ kind: "other", place, name });
  }
  return spans;
}

function roleOf(message: Fields): string | undefined {
  const role = labelOf(message.role)?.trim().toLowerCase();
  return OTHER_ROLES.get(role ?? "") ?? role;
}

function addSpeech(spans: Span[], message: Fields, name: string, place: string): void {
  const results = listOf(message.content)
    .map(fieldsOf)
    .filter((part) => RESULTS.has(part.type));
  for (const result of results) addResult(spans, result, place);
  const text = textOf(message.content);
  if (text !== "" || results.length === 0) spans.push({ kind: "message", place, name, text });
}

function addReply(spans: Span[], message: Fields, place: string): void {
  const usage = fieldsOf(message.usage);
  spans.push({
    kind: "model",
    place,
    name: labelOf(message.model) ?? "assistant",
    text: textOf(message.content) || textOf(message.refusal),
    inputTokens: countOf(usage.prompt_tokens ?? usage.input_tokens),
    outputTokens: countOf(usage.completion_tokens ?? usage.output_tokens),
  });
  const calls = [
    ...listOf(message.tool_calls),
    ...(message.function_call ? [message.function_call] : []),
    ...listOf(message.content).filter((part) => CALLS.has(fieldsOf(part).type)),
  ];
  spans.push(...calls.map((call) => callSpan(fieldsOf(call), place)));
}

function callSpan(call: Fields, place: string): ToolSpan {
  const details = { ...call, ...fieldsOf(call.function ?? call.custom) };
  return {
    kind: "tool",
    place,
    name: labelOf(details.name) ?? labelOf(call.function) ?? "unknown",
    loggedId: labelOf(call.call_id ?? call.id),
    input: decoded(details.arguments ?? details.input ?? details.args),
  };
}

function addResult(spans: Span[], message: Fields, place: string): void {
  const loggedId = labelOf(message.tool_call_id ?? message.call_id ?? message.tool_use_id);
  const call = waitingCall(spans, loggedId, labelOf(message.name));
  if (!call) {
    spans.push({ kind: "other", place, name: "result without a call", loggedId });
    return;
  }
  call.result = jsonOf(message.content ?? message.output);
  call.error =
    message.is_error === true
      ? textOf(message.content)
      : (labelOf(message.error) ?? labelOf(fieldsOf(message.error).message));
}

/** Ids repeat, so a result belongs to the first unanswered call of the latest turn that has one. */
function waitingCall(spans: Span[], id?: string, name?: string): ToolSpan | undefined {
  let found: ToolSpan | undefined;
  for (let index = spans.length - 1; index >= 0; index--) {
    const span = spans[index];
    if (span?.kind !== "tool") {
      if (found) break;
    } else if (span.result === undefined) {
      if (id === undefined ? (name ?? span.name) === span.name : span.loggedId === id) found = span;
    }
  }
  return found;
}
