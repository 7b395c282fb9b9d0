import { z } from "zod";

export const Provider = z.enum(["openai", "azure", "anthropic", "google", "openai-compatible"]);
export type Provider = z.infer<typeof Provider>;

const Dollars = z.number().nonnegative();

const Price = z
  .strictObject({
    input: Dollars,
    output: Dollars,
    cachedInput: Dollars.optional().describe("Input read from the provider's cache."),
  })
  .describe("US dollars per million tokens.");
export type Price = z.infer<typeof Price>;

export const ModelSettings = z
  .strictObject({
    provider: Provider,
    id: z.string().min(1).describe("The provider's name for the model; on Azure, the deployment."),
    family: z.string().min(1).describe("Models of one family share their mistakes."),
    baseUrl: z
      .url({ protocol: /^https?$/ })
      .regex(/^[^/]*\/\/[^/@?#]*(\/[^?#]*)?$/, "must hold no password or query; use keyEnv")
      .optional(),
    keyEnv: z
      .string()
      .regex(/^[A-Z_][A-Z\d_]*$/, "must be a variable's name in capitals, never the key itself")
      .optional()
      .describe("The environment variable that holds the key."),
    api: z
      .enum(["chat", "responses"])
      .optional()
      .describe("For openai and azure: the API that groundseal calls. Default: chat."),
    apiVersion: z.string().min(1).optional().describe("For azure: a dated API, instead of v1."),
    reportsAs: z.string().min(1).optional().describe("The model's name in replies, if not `id`."),
    price: Price.optional(),
    requestsPerMinute: z.number().positive().optional(),
    // Node's fetch gives up by itself after five minutes of silence.
    timeoutSeconds: z
      .number()
      .positive()
      .max(300)
      .optional()
      .describe("Silence for this long is an outage. Default: 240."),
  })
  .superRefine(({ provider, baseUrl, api, apiVersion }, context) => {
    const refuse = (key: string, message: string): void => {
      context.addIssue({ code: "custom", path: [key], message });
    };
    if (!baseUrl && (provider === "azure" || provider === "openai-compatible")) {
      refuse("provider", `${provider} needs a baseUrl`);
    }
    if (api && provider !== "openai" && provider !== "azure") {
      refuse("api", "is only for the providers openai and azure");
    }
    if (apiVersion && provider !== "azure") refuse("apiVersion", "is only for the provider azure");
    if (apiVersion && api === "responses") refuse("apiVersion", "cannot go with `api: responses`");
  });
export type ModelSettings = z.infer<typeof ModelSettings>;
