import { sum } from "../../base/system/collections.ts";
import type { Model } from "./model.ts";
import type { Usage } from "./usage.ts";

const MILLION = 1_000_000;

/** By the model's own price, or else by the list price. Undefined if unknown, which is not zero. */
export async function costOf(model: Model, usage: Usage): Promise<number | undefined> {
  const { input, output, cacheRead = 0, cacheWrite = 0 } = usage;
  if (input === undefined || output === undefined) return undefined;
  if (cacheRead + cacheWrite > input) return undefined;
  const { price, provider } = model;
  if (price) {
    const cached = cacheRead * (price.cachedInput ?? price.input);
    return ((input - cacheRead) * price.input + cached + output * price.output) / MILLION;
  }
  const { calcPrice, findProvider } = await import("@pydantic/genai-prices");
  // What a compatible server charges depends on who runs it, whatever its model is called.
  const seller = findProvider(
    provider === "openai-compatible" ? { providerApiUrl: model.baseUrl } : { providerId: provider },
  );
  if (!seller) return undefined;
  const tokens = {
    input_tokens: input,
    output_tokens: output,
    cache_read_tokens: cacheRead,
    cache_write_tokens: cacheWrite,
  };
  return calcPrice(tokens, model.reportsAs ?? model.id, { providerId: seller.id })?.total_price;
}

/** Undefined if any of them is unknown. */
export function totalCost(costs: readonly (number | undefined)[]): number | undefined {
  return costs.every((cost) => cost !== undefined) ? sum(costs) : undefined;
}
