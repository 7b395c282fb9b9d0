import { z } from "zod";
import { CommandLine, Text, VariableName } from "../variant.ts";
import type { ServiceTraits } from "./traits.ts";

const Words = z.array(z.string().min(1, "must not be empty"));

/** Which of a server's errors mean that it could not answer. Letter case does not matter. */
export const GapRules = z.strictObject({
  phrases: Words.default(["not implemented", "not simulated"]).describe(
    "An error with one of these is a gap.",
  ),
  everyError: z.boolean().default(false).describe("Any error on valid arguments is a gap."),
  except: Words.default([]).describe("An error with one of these is an answer all the same."),
});
export type GapRules = z.infer<typeof GapRules>;

export const SimulatorSettings = z.object({
  engine: z.literal("simulator"),
  command: CommandLine.describe("An MCP server on standard input and output."),
  files: Words.optional().describe(
    "Files, folders or globs of the environment that it gets. By default, all but the truth.",
  ),
  mounts: Words.default([]).describe(
    "What it may read besides, from the workspace's root, such as node_modules. Not hashed.",
  ),
  env: z.record(VariableName, Text).default({}),
  secrets: z
    .array(VariableName)
    .default([])
    .describe("Variables passed on from groundseal's environment. Only their names are hashed."),
  writes: Words.default([]).describe("Tools that keep what they are given, if they do not say so."),
  gaps: GapRules.prefault({}),
});
export type SimulatorSettings = z.infer<typeof SimulatorSettings>;

export function simulatorTraits({
  files = ["."],
}: SimulatorSettings): Required<Pick<ServiceTraits, "files">> {
  return { files };
}
