import type { Span } from "../../../../../schemas/trace.ts";
import { amountOf, countOf, labelOf, numberOf, textOf, type Fields } from "../json/fields.ts";
import { UNNAMED_MODEL } from "../session.ts";
import { decoded } from "../tool-content.ts";
import type { OtelSpan } from "./otel-spans.ts";

export type Role = "model" | "tool" | "agent" | "none";

/** The GenAI conventions' name first, then OpenLLMetry's, OpenInference's, ADK's and Vercel's. */
const KEYS = {
  operation: [
    "gen_ai.operation.name",
    "llm.request.type",
    "traceloop.span.kind",
    "openinference.span.kind",
  ],
  model: ["gen_ai.response.model", "gen_ai.request.model", "llm.model_name"],
  inputTokens: [
    "gen_ai.usage.input_tokens",
    "gen_ai.usage.prompt_tokens",
    "llm.token_count.prompt",
  ],
  outputTokens: [
    "gen_ai.usage.output_tokens",
    "gen_ai.usage.completion_tokens",
    "llm.token_count.completion",
  ],
  cost: ["groundseal.cost_usd", "gen_ai.usage.cost", "llm.cost.total"],
  tool: ["gen_ai.tool.name", "traceloop.entity.name", "tool.name", "ai.toolCall.name"],
  callId: ["gen_ai.tool.call.id", "tool_call.id", "ai.toolCall.id"],
  input: [
    "gen_ai.tool.call.arguments",
    "traceloop.entity.input",
    "input.value",
    "gcp.vertex.agent.tool_call_args",
    "ai.toolCall.args",
    "tool_arguments",
  ],
  result: [
    "gen_ai.tool.call.result",
    "traceloop.entity.output",
    "output.value",
    "gcp.vertex.agent.tool_response",
    "ai.toolCall.result",
    "tool_response",
  ],
};

const ROLES: [RegExp, Role][] = [
  [/^(chat|(text_)?completion|generate_content|llm)$/i, "model"],
  [/^(execute_)?tool$/i, "tool"],
  [/^(invoke_)?(agent|workflow)$/i, "agent"],
];

export function roleOf({ attributes }: OtelSpan): Role {
  // ADK adds one such span to the spans of calls that ran in parallel.
  if (attributes["gen_ai.tool.name"] === "(merged tools)") return "none";
  const operation = labelOf(read(attributes, "operation"));
  if (operation !== undefined) return ROLES.find(([name]) => name.test(operation))?.[1] ?? "none";
  if (attributes["gen_ai.tool.name"] ?? attributes["ai.toolCall.name"]) return "tool";
  return read(attributes, "model") === undefined ? "none" : "model";
}

/** All of a span that needs no look at its messages or at other spans. */
export function spanOf(span: OtelSpan, role: Role): Span {
  const { place, name, attributes, start, end } = span;
  const isTimed =
    start !== undefined && end !== undefined && attributes["groundseal.untimed"] !== true;
  const isDated = start !== undefined && attributes["groundseal.undated"] !== true;
  const common = {
    place,
    loggedId: span.id,
    startedAt: isDated ? new Date(Math.round(start)).toISOString() : undefined,
    seconds: isTimed ? Math.max(0, Math.round(end - start)) / 1000 : undefined,
    error: span.error ?? labelOf(attributes["error.type"]),
  };
  if (role === "model") {
    return {
      kind: "model",
      ...common,
      name: labelOf(read(attributes, "model")) ?? UNNAMED_MODEL,
      inputTokens: countOf(numberOf(read(attributes, "inputTokens"))),
      outputTokens: countOf(numberOf(read(attributes, "outputTokens"))),
      costUsd: amountOf(read(attributes, "cost")),
    };
  }
  if (role === "tool") {
    const result = read(attributes, "result");
    return {
      kind: "tool",
      ...common,
      name: toolNameOf(span),
      loggedId: labelOf(read(attributes, "callId")),
      input: decoded(read(attributes, "input")),
      result: result === undefined ? undefined : decoded(result),
    };
  }
  const text = attributes["groundseal.message"];
  if (text === undefined) return { kind: "other", ...common, name };
  return { kind: "message", ...common, name, text: textOf(text) };
}

export function toolNameOf({ attributes, name }: OtelSpan): string {
  return labelOf(read(attributes, "tool")) ?? name.replace(/^execute_tool /, "");
}

function read(attributes: Fields, fact: keyof typeof KEYS): unknown {
  return KEYS[fact].map((key) => attributes[key]).find((value) => value !== undefined);
}
