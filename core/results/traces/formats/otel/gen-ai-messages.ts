import { fieldsOf, labelOf, listOf, textOf, type Fields, type Json } from "../json/fields.ts";
import { decoded } from "../tool-content.ts";
import type { OtelSpan } from "./otel-spans.ts";

// The conventions have changed twice, and instrumentations of every age are in use.

export interface GenAiMessage {
  role?: string;
  text: string;
  calls: { id?: string; name: string; input: Json }[];
  results: { id?: string; result: Json }[];
}

interface Spellings {
  /** Attributes that hold all messages. */
  whole: string[];
  /** Prefixes of attributes such as `gen_ai.prompt.0.role`. */
  numbered: string[];
  event: RegExp;
}

const SENT: Spellings = {
  whole: [
    "gen_ai.input.messages",
    "gen_ai.prompt",
    "ai.prompt.messages",
    "gcp.vertex.agent.llm_request",
  ],
  numbered: ["gen_ai.prompt", "llm.input_messages"],
  event: /^gen_ai\.(system|user|assistant|tool)\.message$/,
};

const RECEIVED: Spellings = {
  whole: [
    "gen_ai.output.messages",
    "gen_ai.completion",
    "ai.response.text",
    "gcp.vertex.agent.llm_response",
  ],
  numbered: ["gen_ai.completion", "llm.output_messages"],
  event: /^gen_ai\.choice$/,
};

export function sentMessages(span: OtelSpan): GenAiMessage[] {
  return logged(span, SENT).map((message) => messageOf({ role: "user", ...message }));
}

export function receivedMessages(span: OtelSpan): GenAiMessage[] {
  return logged(span, RECEIVED).map((message) => messageOf(message));
}

function logged({ attributes, events }: OtelSpan, spellings: Spellings): Fields[] {
  const holders = [attributes, ...events.map((event) => event.attributes)];
  const [whole] = spellings.whole.flatMap((key) =>
    holders.filter((holder) => holder[key] !== undefined).map((holder) => holder[key]),
  );
  const found = [
    ...spellings.numbered.map((prefix) => numbered(attributes, prefix)),
    whole === undefined ? [] : unpacked(whole),
    events.flatMap(({ name, attributes: body }) => {
      const match = spellings.event.exec(name);
      if (!match) return [];
      const content = body["gen_ai.event.content"] ?? body.message ?? body.content;
      const role = match[1] ?? "assistant";
      return unpacked(content ?? "").map((message) => ({ role, ...body, ...message }));
    }),
  ];
  return found.find((messages) => messages.length > 0) ?? [];
}

/** A list of messages, a request or reply that holds them, a list of parts, or plain text. */
function unpacked(value: unknown): Fields[] {
  const parsed = decoded(value);
  const holder = fieldsOf(parsed);
  const inner = holder.messages ?? holder.contents ?? holder.message ?? holder.content;
  const items = [typeof inner === "object" ? inner : parsed].flat().map(fieldsOf);
  if (items.some((item) => item.role ?? item.parts ?? item.tool_calls ?? item.content))
    return items;
  const isParts =
    Array.isArray(parsed) && items.some((item) => item.text ?? item.toolUse ?? item.toolResult);
  return [{ content: isParts ? parsed : value }];
}

/** Gathers `prefix.0.a`, `prefix.0.b` and `prefix.1.a` into a list of objects. */
function numbered(attributes: Fields, prefix: string): Fields[] {
  const items = new Map<number, Fields>();
  for (const [key, value] of Object.entries(attributes)) {
    if (!key.startsWith(`${prefix}.`)) continue;
    const [, index, name] =
      /^(\d+)\.(?:message\.|tool_call\.)?(?:function\.)?(.+)/.exec(key.slice(prefix.length + 1)) ??
      [];
    if (name !== undefined)
      items.set(Number(index), { ...items.get(Number(index)), [name]: value });
  }
  return [...items].sort(([one], [other]) => one - other).map(([, item]) => item);
}

function messageOf(message: Fields): GenAiMessage {
  const content = message.parts ?? message.content;
  const parts = listOf(content).map(fieldsOf);
  const calls = [
    ...listOf(message.tool_calls),
    ...numbered(message, "tool_calls"),
    ...parts.flatMap(callIn),
  ];
  const results = parts.flatMap(resultIn);
  if (message.role === "tool" && results.length === 0) {
    results.push({ id: message.tool_call_id ?? message.id, response: content });
  }
  return {
    role: labelOf(message.role),
    text: textOf(Array.isArray(content) ? parts.map(textIn) : content),
    calls: calls.map(fieldsOf).map((call) => {
      const details = { ...call, ...fieldsOf(call.function) };
      const input = decoded(details.arguments ?? details.args ?? details.input);
      return {
        id: labelOf(call.id ?? call.toolUseId),
        name: labelOf(details.name) ?? "unknown",
        input,
      };
    }),
    results: results.map(({ id, response, result }) => ({
      id: labelOf(id),
      result: decoded(response ?? result),
    })),
  };
}

function textIn(part: Fields): unknown {
  if (part.thought === true || (part.type ?? "text") !== "text") return undefined;
  return part.content ?? part.text;
}

function callIn(part: Fields): unknown {
  if (part.type === "tool_call" || part.type === "tool_use") return part;
  return part.function_call ?? part.toolUse ?? [];
}

function resultIn(part: Fields): Fields[] {
  if (part.type === "tool_call_response") return [part];
  return part.function_response ? [fieldsOf(part.function_response)] : [];
}
