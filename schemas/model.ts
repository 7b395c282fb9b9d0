import { z } from "zod";

export const Provider = z.enum(["openai", "azure", "anthropic", "google", "openai-compatible"]);
export type Provider = z.infer<typeof Provider>;

export const ModelSettings = z.strictObject({
  provider: Provider,
  id: z.string().min(1).describe("The provider's name for the model."),
  family: z.string().min(1).describe("Models of one family share their mistakes."),
  baseUrl: z.url({ protocol: /^https?$/ }).optional(),
  keyEnv: z.string().optional().describe("The environment variable that holds the key."),
});
export type ModelSettings = z.infer<typeof ModelSettings>;
