import { ConverseReply, type ConverseStep } from "../../../../schemas/elastic.ts";
import type { UnstampedStep } from "../../gateway/session.ts";
import { isObject, memberAt, parseJsonAs, textAt } from "../../../base/system/json.ts";

const RULE_TOOL = "security.create_detection_rule";

export function conversationIn(body: string): ConverseReply | undefined {
  return parseJsonAs(body, ConverseReply);
}

/** What the last call of the rule tool made, or why there is no rule. */
export function ruleOrError({ steps, response }: ConverseReply): object {
  const results = steps.findLast(({ tool_id }) => tool_id === RULE_TOOL)?.results ?? [];
  const rule = results
    .filter((result) => memberAt(result, "data.success") === true)
    .map((result) => memberAt(result, "data.rule"))
    .find(isObject);
  const messages = results.flatMap((result) => textAt(result, "data.message") ?? []);
  return rule ?? { error: messages[0] ?? textAt(response, "message") ?? "No rule came back." };
}

/** Kibana tells no step's time, and tokens only for the whole, so the last step has them all. */
export function stepsOf(reply: ConverseReply, connectorId: string): UnstampedStep[] {
  const { steps, response, model_usage: usage } = reply;
  const spoken = { kind: "model", seconds: 0, model: usage?.model ?? connectorId } as const;
  const tokens = { inputTokens: usage?.input_tokens, outputTokens: usage?.output_tokens };
  return [
    ...steps.map(
      (step) => toolCallOf(step) ?? { ...spoken, text: step.reasoning ?? JSON.stringify(step) },
    ),
    { ...spoken, ...tokens, text: response?.message },
  ];
}

function toolCallOf({
  tool_id: tool,
  params = {},
  results = [],
}: ConverseStep): UnstampedStep | undefined {
  if (tool === undefined) return undefined;
  const failed = results.find((result) => memberAt(result, "type") === "error");
  const error = failed ? (textAt(failed, "data.message") ?? "The tool failed.") : undefined;
  return { kind: "tool", seconds: 0, tool, input: params, result: results, error };
}
