import { ErrorCode, type CallToolResult, type Tool } from "@modelcontextprotocol/sdk/types.js";
import { Ajv } from "ajv";
import type { GapRules } from "../../../schemas/engines/simulator.ts";
import type { ToolCall } from "../../../schemas/transcript.ts";
import { plural, truncate } from "../../base/values.ts";
import type { Simulation } from "../engine/engine.ts";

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

/** A server that sets this in a result's `_meta` declares a gap. */
const GAP_KEY = "groundseal/gap";

/** A call that a server met with an error. */
interface Refusal {
  tool: Tool;
  input: Record<string, unknown>;
  message: string;
  /** Of a JSON-RPC error. A result with `isError` has none. */
  code?: number;
}

const INVALID_PARAMS: number = ErrorCode.InvalidParams;
/** The TypeScript SDK turns the code of invalid arguments into text. */
const INVALID_ARGUMENTS = new RegExp(`^MCP error ${INVALID_PARAMS}\\b`);

/** Otherwise it is the agent's mistake, or an answer such as "no such host". */
export function isGap({ phrases, everyError, except }: GapRules, refusal: Refusal): boolean {
  const { tool, input, message, code } = refusal;
  if (code === INVALID_PARAMS || INVALID_ARGUMENTS.test(message)) return false;
  const said = message.toLowerCase();
  const asked = JSON.stringify(input).toLowerCase();
  const says = (phrase: string): boolean => said.includes(phrase.toLowerCase());
  // An error may repeat its arguments, and so any phrase that an agent likes.
  const volunteers = (phrase: string): boolean =>
    says(phrase) && !asked.includes(phrase.toLowerCase());
  if (except.some(says)) return false;
  return (everyError || code !== undefined || phrases.some(volunteers)) && fitsSchema(tool, input);
}

/** A schema that cannot be compiled is no fault of the agent's. */
function fitsSchema({ inputSchema }: Tool, input: unknown): boolean {
  try {
    return new Ajv({ strict: false, validateSchema: false, logger: false }).validate(
      inputSchema,
      input,
    );
  } catch {
    return true;
  }
}
