import { z } from "zod";
import { Reasoning } from "./model.ts";
import { FormatVersion, Name, PromptVersion } from "./primitives.ts";

const Family = z.string().min(1).describe("Variants of one family share their mistakes.");
const Path = z.string().min(1, "must not be empty");
export const Text = z.string().regex(/^[^\0]*$/, "must not hold a NUL character");

export const VariableName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, "must be letters, digits and '_', and not start with a digit");

export const CommandLine = z
  .array(Text, "must be a list of a program and its arguments, such as [node, agent.mjs]")
  .min(1, "must name a program");

const ServiceUrl = z.url({ protocol: /^https?$/, error: "must be an http or https URL" });

const common = {
  version: FormatVersion,
  description: z.string().optional(),
  datasets: z.array(Name).optional().describe("The datasets that it runs on. By default, all."),
};

export const ModelVariantFile = z.strictObject({
  ...common,
  model: z.string().describe("A model of groundseal.yaml."),
  family: Family.optional(),
  prompt: Path.optional().describe("The system prompt, or the file that holds it."),
  promptVersion: PromptVersion,
  temperature: z.number().min(0).optional(),
  maxOutputTokens: z.int().positive().optional(),
  ...Reasoning.shape,
  maxSteps: z.int().positive().optional().describe("The model calls that one run may make."),
});
export type ModelVariantFile = z.infer<typeof ModelVariantFile>;

export const CommandVariantFile = z.strictObject({
  ...common,
  command: CommandLine.describe("Gets the task as JSON on stdin, and prints the answer."),
  inputArgument: z
    .boolean()
    .default(false)
    .describe("It also gets the task's input as one last argument, which no shell reads."),
  family: Family.optional().describe("By default, that of its first model."),
  files: z
    .array(Path)
    .default([])
    .describe("Files, folders or globs, relative to this file. Each run gets a clean copy."),
  mounts: z
    .array(Path)
    .default([])
    .describe("What it may read besides, such as a virtualenv. The content is not hashed."),
  lockfile: Path.optional().describe("A file that stands for the mounts in the hash."),
  env: z.record(VariableName, Text).default({}),
  secrets: z
    .array(VariableName)
    .default([])
    .describe("Variables passed on from groundseal's environment. Only their names are hashed."),
  preflight: CommandLine.optional().describe("Must succeed before a batch of runs."),
  models: z.array(z.string()).default([]).describe("The models that it may call."),
  passOn: z
    .array(z.string().min(1))
    .optional()
    .describe("Request fields, tool types and betas that the gateway passes on besides its own."),
});
export type CommandVariantFile = z.infer<typeof CommandVariantFile>;

export const HttpVariantFile = z.strictObject({
  ...common,
  http: ServiceUrl,
  family: Family,
  agentVersion: z.string().min(1).describe("The version that the service must report."),
  providers: z.array(z.string()).default([]).describe("The model providers that it calls."),
  keyEnv: VariableName.optional().describe("The variable that holds the service's bearer token."),
});
export type HttpVariantFile = z.infer<typeof HttpVariantFile>;

export const KibanaVariantFile = z.strictObject({
  ...common,
  kibana: ServiceUrl.describe("Kibana's address, with its base path if it has one."),
  family: Family,
  agentVersion: z.string().min(1).describe("Names the deployment. Change it at each redeploy."),
  connectorId: z.string().min(1).describe("The connector to the model."),
  providers: z
    .array(z.string())
    .min(1, "must name the connector's model provider")
    .describe("The model providers that the connector calls."),
  space: z
    .string()
    .regex(/^[a-z0-9_-]+$/, "must be a space's id: small letters, digits, '_' and '-'")
    .default("default"),
  agentId: z.string().min(1).default("security.agent"),
  instruction: z
    .string()
    .default("Use your detection rule tool to write one rule for the request below, then stop.")
    .describe("Goes before each task."),
  keyEnv: VariableName.optional().describe("The variable that holds an encoded API key."),
  usernameEnv: VariableName.optional(),
  passwordEnv: VariableName.optional(),
});
export type KibanaVariantFile = z.infer<typeof KibanaVariantFile>;

/** variants/NAME.yaml */
export const VariantFile = z.union([
  ModelVariantFile,
  CommandVariantFile,
  HttpVariantFile,
  KibanaVariantFile,
]);

/** What an HTTP agent replies. */
export const ServiceReply = z.object({
  version: z.union([z.string(), z.number().transform(String)]),
  answer: z.json().optional(),
});
export type ServiceReply = z.infer<typeof ServiceReply>;
