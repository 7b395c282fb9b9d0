import { z } from "zod";

export const KustoSettings = z.object({
  engine: z.literal("kusto"),
  url: z.url({ protocol: /^https?$/ }).describe("The cluster, or the emulator's endpoint."),
  database: z.string().min(1),
  auth: z.enum(["none", "token"]).default("token"),
});
export type KustoSettings = z.infer<typeof KustoSettings>;
