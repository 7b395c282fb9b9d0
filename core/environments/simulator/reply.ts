import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { GapRules } from "../../../schemas/engines/simulator.ts";
import type { ToolCall } from "../../../schemas/transcript.ts";
import { plural, truncate } from "../../base/system/text.ts";
import type { Simulation } from "../engine/engine.ts";
import { GAP_KEY, isGap, type Refusal } from "./gaps.ts";

export type Reply = Awaited<ReturnType<Simulation["call"]>>;

const MAX_RESULT_CHARACTERS = 1_000_000;
const MAX_ERROR_CHARACTERS = 4000;
/** Always the same, so that a call that costs no query tells the agent nothing. */
const CANNOT_ANSWER =
  "The environment cannot answer this call. That is not your mistake, and says nothing about the case. Try another way.";

/** What the agent gets, and the transcript holds, of a server's result. */
export function replyOf(
  rules: GapRules,
  call: Pick<Refusal, "tool" | "input">,
  { content, structuredContent, isError, _meta }: CallToolResult,
): Reply {
  const text = content.map(textOf).join("\n");
  if (_meta?.[GAP_KEY]) return gap(text);
  if (isError) return refusalReply(rules, { ...call, message: text });
  const result = (structuredContent ?? text) as ToolCall["input"];
  if (JSON.stringify(result).length <= MAX_RESULT_CHARACTERS) return { result };
  return {
    error: `The result is over ${plural(MAX_RESULT_CHARACTERS, "character")}. Ask for less.`,
  };
}

export function refusalReply(rules: GapRules, refusal: Refusal): Reply {
  if (isGap(rules, refusal)) return gap(refusal.message);
  return { error: truncate(refusal.message, MAX_ERROR_CHARACTERS) || "The call failed." };
}

function gap(reason: string): Reply {
  return {
    error: CANNOT_ANSWER,
    gap: truncate(reason, MAX_ERROR_CHARACTERS) || "It gave no reason.",
  };
}

function textOf(block: CallToolResult["content"][number]): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "resource":
      return "text" in block.resource ? block.resource.text : `[binary: ${block.resource.uri}]`;
    case "resource_link":
      return `[${block.name}: ${block.uri}]`;
    default:
      return `[${block.type}: ${block.mimeType}]`;
  }
}
