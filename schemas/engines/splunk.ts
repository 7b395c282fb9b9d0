import { z } from "zod";

export const SplunkSettings = z.object({
  engine: z.literal("splunk"),
  url: z.url({ protocol: /^https?$/ }).describe("The management port of a search head."),
});
export type SplunkSettings = z.infer<typeof SplunkSettings>;
