import { memberAt, numberAt } from "../../base/system/json.ts";

/** Input includes what was read from or written to a cache, and output includes reasoning. */
export interface Usage {
  input?: number;
  output?: number;
  cacheRead?: number;
  cacheWrite?: number;
}

/** The tokens that a reply, or one event of a stream, reports in any provider's words. */
export function usageIn(message: unknown): Usage {
  const google = memberAt(message, "usageMetadata");
  const counts = google
    ? googleUsage(google)
    : otherUsage(
        memberAt(message, "usage") ??
          memberAt(message, "response.usage") ??
          memberAt(message, "message.usage"),
      );
  return Object.fromEntries(
    Object.entries(counts).filter(([, count]) => Number.isSafeInteger(count) && count >= 0),
  );
}

function googleUsage(usage: unknown): Usage {
  const count = (name: string): number => numberAt(usage, name) ?? 0;
  return {
    input: numberAt(usage, "promptTokenCount"),
    output: count("candidatesTokenCount") + count("thoughtsTokenCount"),
    cacheRead: count("cachedContentTokenCount"),
  };
}

function otherUsage(usage: unknown): Usage {
  const input = numberAt(usage, "prompt_tokens", "input_tokens");
  const output = numberAt(usage, "completion_tokens", "output_tokens");
  if (input === undefined) return { output };
  const details = ["prompt_tokens_details.cached_tokens", "input_tokens_details.cached_tokens"];
  const cached = numberAt(usage, ...details);
  if (cached !== undefined) return { input, output, cacheRead: cached };
  // Anthropic alone leaves cached tokens out of its input count.
  const cacheRead = numberAt(usage, "cache_read_input_tokens") ?? 0;
  const cacheWrite = numberAt(usage, "cache_creation_input_tokens") ?? 0;
  return { input: input + cacheRead + cacheWrite, output, cacheRead, cacheWrite };
}
