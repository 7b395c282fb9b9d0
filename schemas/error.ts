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

export const Failure = z.object({
  code: z.enum(Object.keys(EXIT_STATUS) as ErrorCode[]),
  message: z.string(),
  hint: z.string().describe("What to do next."),
  problems: z.array(Problem).optional(),
});
export type Failure = z.infer<typeof Failure>;
