import { ErrorCode, type Tool } from "@modelcontextprotocol/sdk/types.js";
import { Ajv } from "ajv";
import type { GapRules } from "../../../schemas/engines/simulator.ts";

/** A server that sets this in a result's `_meta` declares a gap. */
export const GAP_KEY = "groundseal/gap";

/** A call that a server met with an error. */
export interface Refusal {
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
