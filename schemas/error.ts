import { z } from "zod";
import { EXIT_STATUS, type ErrorCode } from "./error-codes.ts";

export const Problem = z.object({
  path: z.string().describe("The file at fault."),
  line: z.int().optional(),
  code: z.string().optional(),
  message: z.string(),
});
export type Problem = z.infer<typeof Problem>;

/** The `notes` in the JSON of a command that read a file, and had to assume something. */
export const FileNotes = z
  .array(z.string())
  .optional()
  .describe("What was assumed about a file, such as its encoding or where its header is.");

export const Input = z.enum(["reason", "criterion", "evidence", "branch", "remote"]);
export type Input = z.infer<typeof Input>;

/** One thing to do about a failure: a sentence that holds anywhere, or a step that each front end words. */
export const Remedy = z.union([
  z.string(),
  z.object({ kind: z.enum(["approve-plan", "start", "status"]), dataset: z.string() }),
  z.object({ kind: z.literal("certify"), dataset: z.string(), environment: z.string() }),
  z.object({
    kind: z.literal("push"),
    dataset: z.string(),
    branch: z.string().optional().describe("A review branch, quoted for a shell."),
  }),
  z.object({ kind: z.literal("waive"), gates: z.array(z.string()) }),
  z.object({ kind: z.literal("give"), input: Input, choices: z.array(z.string()).optional() }),
  z.object({ kind: z.literal("decide"), actions: z.array(z.string()) }),
  z.object({ kind: z.literal("reread") }),
]);
export type Remedy = z.infer<typeof Remedy>;

export const Failure = z.object({
  code: z.enum(Object.keys(EXIT_STATUS) as ErrorCode[]),
  message: z.string(),
  hint: z.string().describe("What to do next."),
  remedies: z.array(Remedy).optional().describe("The steps that `hint` words for a terminal."),
  problems: z.array(Problem).optional(),
});
export type Failure = z.infer<typeof Failure>;
