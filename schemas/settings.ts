import { z } from "zod";
import { FormatVersion } from "./primitives.ts";

export const TemporalSettings = z.strictObject({
  address: z.string().optional().describe("host:port of your own server. None is started then."),
  namespace: z.string().optional(),
  profile: z.string().optional().describe("A profile in Temporal's own configuration file."),
  binary: z.string().optional().describe("The `temporal` program that runs the local server."),
});
export type TemporalSettings = z.infer<typeof TemporalSettings>;

/** groundseal.yaml: how work is done here. Nothing in it is part of a dataset's hash. */
export const Settings = z.strictObject({
  version: FormatVersion,
  temporal: TemporalSettings.prefault({}),
});
export type Settings = z.infer<typeof Settings>;
