import type { LanguageModelV3Content, LanguageModelV3Message } from "@ai-sdk/provider";
import { isObject, parseJson, type JsonObject } from "../../base/data.ts";

export type Message = LanguageModelV3Message;
type AssistantMessage = Extract<Message, { role: "assistant" }>;

export interface Tool {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

export interface RequestedCall {
  id: string;
  tool: string;
  /** Undefined if the model's arguments are no JSON object. */
  input: JsonObject | undefined;
}

export interface ToolOutcome {
  result?: unknown;
  error?: string;
}

export interface Turn {
  /** Without the reasoning that the provider sets apart. */
  text: string;
  toolCalls: RequestedCall[];
  /** The turn as it goes back to the model, with the signatures that providers demand. */
  message: Message;
}

export function opening(system: string, user: string): Message[] {
  const question: Message = { role: "user", content: [{ type: "text", text: user }] };
  return system ? [{ role: "system", content: system }, question] : [question];
}

export function readTurn(content: LanguageModelV3Content[]): Turn {
  const parts = content.flatMap((part): AssistantMessage["content"] => {
    const providerOptions = part.providerMetadata;
    if (part.type === "reasoning" || (part.type === "text" && part.text !== "")) {
      return [{ type: part.type, text: part.text, providerOptions }];
    }
    if (part.type !== "tool-call") return [];
    const { type, toolCallId, toolName } = part;
    return [{ type, toolCallId, toolName, input: parseJson(part.input || "{}"), providerOptions }];
  });
  return {
    text: parts.map((part) => (part.type === "text" ? part.text : "")).join(""),
    toolCalls: parts
      .filter((part) => part.type === "tool-call")
      .map(({ toolCallId: id, toolName: tool, input }) => ({
        id,
        tool,
        input: isObject(input) ? input : undefined,
      })),
    message: { role: "assistant", content: parts },
  };
}

export function toolResults(outcomes: (RequestedCall & ToolOutcome)[]): Message {
  return {
    role: "tool",
    content: outcomes.map(({ id, tool, result = null, error }) => ({
      type: "tool-result",
      toolCallId: id,
      toolName: tool,
      output:
        error === undefined
          ? { type: "text", value: typeof result === "string" ? result : JSON.stringify(result) }
          : { type: "error-text", value: error },
    })),
  };
}
