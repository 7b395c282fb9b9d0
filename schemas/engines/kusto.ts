import { z } from "zod";
import type { ServiceTraits } from "./traits.ts";

// Or else someone else's dataset could have any secret sent to its `url`.
const Variable = z.string().regex(/^KUSTO_\w+$/, "must be a variable that starts with KUSTO_");

export const KustoSettings = z.object({
  engine: z.literal("kusto"),
  url: z
    .url({ protocol: /^https?$/ })
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), "must hold no user name or password")
    .describe("The cluster, or the emulator's endpoint."),
  database: z.string().min(1),
  auth: z
    .enum(["none", "token", "client-secret", "azure-cli"])
    .default("token")
    .describe("`none` is for the emulator. Credentials come from environment variables."),
  tokenEnv: Variable.optional().describe(
    "With `auth: token`, the variable that holds it. By default KUSTO_TOKEN.",
  ),
  hiddenDatabase: z
    .string()
    .min(1)
    .optional()
    .describe("Another database of the cluster, for the hidden variations of detections."),
  hiddenTokenEnv: Variable.optional().describe(
    "The variable with a token that may read both databases. By default, `auth` is used.",
  ),
});
export type KustoSettings = z.infer<typeof KustoSettings>;

export function kustoTraits({ database, hiddenDatabase }: KustoSettings): ServiceTraits {
  const isShared = hiddenDatabase?.toLowerCase() === database.toLowerCase();
  return {
    graderSettings: ["hiddenDatabase", "hiddenTokenEnv"],
    mistakes: isShared ? ["`hiddenDatabase` must differ from `database`, which agents read"] : [],
  };
}
