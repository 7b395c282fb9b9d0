import { z } from "zod";

/** A dataset may come from someone else, and must not get to send any other secret to its `url`. */
const Variable = z.string().regex(/^SPLUNK_\w+$/, "must be a variable that starts with SPLUNK_");

function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat("en-US", { timeZone });
    return true;
  } catch {
    return false;
  }
}

export const SplunkSettings = z.object({
  engine: z.literal("splunk"),
  url: z.url({ protocol: /^https?$/ }).describe("The management port of a search head."),
  app: z
    .string()
    .regex(/^\w[\w.-]*$/, "must be the id of an app, such as search")
    .default("search")
    .describe("The app whose macros, lookups and field extractions apply."),
  indexes: z
    .array(z.string().regex(/^\w[\w-]*$/, "must be the name of one index, with no wildcard"))
    .default([])
    .describe("Described and fingerprinted, with those under `tables`. By default all."),
  auth: z.enum(["token", "basic", "none"]).default("token"),
  tokenEnv: Variable.default("SPLUNK_TOKEN"),
  usernameEnv: Variable.default("SPLUNK_USERNAME"),
  passwordEnv: Variable.default("SPLUNK_PASSWORD"),
  caFile: z
    .string()
    .optional()
    .describe("A PEM file of the authorities to trust, from the workspace's root."),
  timeZone: z
    .string()
    .refine((name) => name === "UTC" || isTimeZone(name), "must be a zone such as Europe/Berlin")
    .default("UTC")
    .describe("That of the Splunk user. It decides where `@d` snaps to."),
  allowCommands: z
    .array(z.string().regex(/^\w+$/, "must be the name of a command"))
    .default([])
    .describe("Read-only commands to allow beside the built-in ones."),
});
export type SplunkSettings = z.infer<typeof SplunkSettings>;
