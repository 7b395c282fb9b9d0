import type { LanguageModelV3 } from "@ai-sdk/provider";
import { apiRoot } from "./endpoint.ts";
import type { Model } from "./model.ts";

/**
 * The AI SDK's client for a model. Each provider's package loads on first use. The address and the
 * key are always given, so that no variable that the SDK knows can send a call elsewhere.
 */
export async function languageModel(
  model: Model,
  apiKey: string | undefined,
  fetch: typeof globalThis.fetch,
): Promise<LanguageModelV3> {
  const { id, api = "chat", apiVersion } = model;
  const options = { baseURL: apiRoot(model), apiKey, fetch };
  switch (model.provider) {
    case "openai": {
      const { createOpenAI } = await import("@ai-sdk/openai");
      return createOpenAI(options)[api](id);
    }
    case "azure": {
      const { createAzure } = await import("@ai-sdk/azure");
      const useDeploymentBasedUrls = apiVersion !== undefined;
      return createAzure({ ...options, apiVersion, useDeploymentBasedUrls })[api](id);
    }
    case "anthropic": {
      const { createAnthropic } = await import("@ai-sdk/anthropic");
      return createAnthropic(options)(id);
    }
    case "google": {
      const { createGoogleGenerativeAI } = await import("@ai-sdk/google");
      return createGoogleGenerativeAI(options)(id);
    }
    case "openai-compatible": {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      return createOpenAICompatible({ ...options, name: "compatible" })(id);
    }
  }
}
