import type { ModelSpan, Span, ToolSpan, Trace } from "../../../../schemas/trace.ts";
import { isObject } from "../../../base/data.ts";
import { factsToCarry } from "../formats/carried-facts.ts";

interface AtifStep {
  source: "system" | "user" | "agent";
  message: string;
  timestamp?: string;
  model_name?: string;
  llm_call_count?: number;
  metrics?: object;
  tool_calls?: object[];
  observation?: { results: object[] };
  extra?: object;
}

/** A trajectory in Harbor's ATIF. What that has no field for is under `extra.groundseal`. */
export function toAtif(trace: Trace): object {
  return {
    schema_version: "ATIF-v1.7",
    session_id: trace.name,
    agent: { name: trace.variant ?? "unknown", version: "unknown" },
    steps: stepsOf(trace).map((step, index) => ({ step_id: index + 1, ...step })),
    final_metrics: { total_cost_usd: trace.costUsd },
    extra: { groundseal: factsToCarry(trace) },
  };
}

function stepsOf({ task, spans, output }: Trace): AtifStep[] {
  const steps: AtifStep[] = [];
  const asked = spans.filter((span) => span.kind === "message").find(({ name }) => name === "user");
  if (task !== undefined && asked?.text !== task) steps.push({ source: "user", message: task });
  const ids = new Set<string>();
  for (const [index, span] of spans.entries()) {
    if (span.kind === "model") steps.push(modelStep(span));
    else if (span.kind === "message") {
      const source = span.name === "user" ? "user" : "system";
      steps.push({ source, message: span.text, timestamp: span.startedAt });
    } else if (span.kind === "tool") {
      // ATIF wants ids to be unique, and logs repeat them.
      const id =
        span.loggedId === undefined || ids.has(span.loggedId) ? `span-${index}` : span.loggedId;
      ids.add(id);
      addCall(steps, span, id);
    }
  }
  const last = steps.at(-1);
  const hasAnswer = last?.source === "agent" && last.message === output;
  return hasAnswer ? steps : [...steps, withoutModel(output)];
}

function modelStep(span: ModelSpan): AtifStep {
  return {
    source: "agent",
    timestamp: span.startedAt,
    model_name: span.name,
    message: span.text ?? "",
    metrics: {
      prompt_tokens: span.inputTokens,
      completion_tokens: span.outputTokens,
      cost_usd: span.costUsd,
    },
    extra: extraOf(span),
  };
}

function withoutModel(message: string): AtifStep {
  return { source: "agent", message, llm_call_count: 0 };
}

/** Arguments must be an object and a result must be text, so any other value is encoded. */
function addCall(steps: AtifStep[], span: ToolSpan, id: string): void {
  const { name, input, result } = span;
  const last = steps.at(-1);
  const step = last?.source === "agent" ? last : withoutModel("");
  if (step !== last) steps.push(step);
  (step.tool_calls ??= []).push({
    tool_call_id: id,
    function_name: name,
    arguments: isObject(input) ? input : { input },
    extra: extraOf(span, isObject(input) ? undefined : JSON.stringify(input)),
  });
  if (result === undefined) return;
  (step.observation ??= { results: [] }).results.push({
    source_call_id: id,
    ...(typeof result === "string"
      ? { content: result }
      : { content: JSON.stringify(result), extra: { groundseal: { isJson: true } } }),
  });
}

function extraOf({ seconds, error }: Span, input?: string): object | undefined {
  return (seconds ?? error ?? input) === undefined
    ? undefined
    : { groundseal: { seconds, error, input } };
}
