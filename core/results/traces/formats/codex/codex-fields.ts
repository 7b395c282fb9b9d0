import type { ModelSpan } from "../../../../../schemas/trace.ts";
import { countOf, fieldsOf, labelOf, type Fields } from "../json/fields.ts";
import type { Ending } from "../session.ts";

export type Tokens = Pick<ModelSpan, "inputTokens" | "outputTokens">;

/** Codex's input tokens include the cached ones. */
export function tokensOf(usage: unknown): Tokens {
  const { input_tokens: input, output_tokens: output } = fieldsOf(usage);
  return { inputTokens: countOf(input), outputTokens: countOf(output) };
}

export function faultOf(event: Fields): Ending {
  const reason = labelOf(event.message ?? fieldsOf(event.error).message);
  return { outcome: "harness-fault", reason: reason ?? "Codex reported an error." };
}

export function exitError(code: unknown): string | undefined {
  return typeof code === "number" && code !== 0 ? `exit code ${code}` : undefined;
}
