import { z } from "zod";
import { Member, ModelSettings } from "./model.ts";
import { FormatVersion, Name } from "./primitives.ts";

export const TemporalSettings = z.strictObject({
  address: z.string().optional().describe("host:port of your own server. None is started then."),
  namespace: z.string().optional(),
  profile: z.string().optional().describe("A profile in Temporal's own configuration file."),
  binary: z.string().optional().describe("The `temporal` program that runs the local server."),
});
export type TemporalSettings = z.infer<typeof TemporalSettings>;

const StoreSettings = z.strictObject({
  url: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must start with postgres://")
    .refine(
      (url) => !/^[^/]*\/\/[^@]*:.*@|[?&]password=/.test(url),
      "must not hold a password, since this file is committed: set PGPASSWORD or GROUNDSEAL_STORE_URL",
    )
    .optional()
    .describe("A shared PostgreSQL database. GROUNDSEAL_STORE_URL comes first."),
});

const Budget = z.strictObject({
  usd: z.number().nonnegative().optional().describe("For all model calls in this workspace."),
});

const GatewaySettings = z.strictObject({
  host: z.string().default("127.0.0.1").describe("The address that it listens on."),
  port: z.int().min(0).max(65535).default(0).describe("By default, any free port."),
  url: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe("Where agents on other machines reach it."),
});

/** groundseal.yaml: how work is done here. Nothing in it is part of a dataset's hash. */
export const Settings = z.strictObject({
  version: FormatVersion,
  models: z.record(Name, ModelSettings).default({}),
  council: z
    .array(Member)
    .default([])
    .describe("The models that give opinions on disputes, of at least two families."),
  sandbox: z
    .enum(["required", "none"])
    .default("required")
    .describe("With `none`, commands run unconfined, and their runs are marked."),
  gateway: GatewaySettings.prefault({}),
  store: StoreSettings.prefault({}),
  temporal: TemporalSettings.prefault({}),
  workers: z
    .enum(["own", "standing"])
    .default("own")
    .describe("With `standing`, commands leave agents and grading to `groundseal worker`."),
  budget: Budget.prefault({}).describe("Paid work pauses once this much is spent."),
  concurrency: z.int().min(1).max(500).default(8).describe("The runs under way at once."),
  outageSeconds: z
    .number()
    .positive()
    .default(60)
    .describe("How long a variant may meet nothing but harness faults before the work stops."),
  remoteSeconds: z
    .number()
    .positive()
    .max(86_400)
    .optional()
    .describe(
      "How long git may be silent before a push is given up. By default, 120 in the console, and no limit elsewhere.",
    ),
});
export type Settings = z.infer<typeof Settings>;
