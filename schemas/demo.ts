import { z } from "zod";
import { Failure } from "./error.ts";
import { Flip } from "./flip.ts";
import { Hash } from "./primitives.ts";
import { Report } from "./report.ts";

export const Demo = z.object({
  workspace: z.string(),
  dataset: z.string(),
  hash: Hash,
  disputes: z.array(z.string()).describe("The cases that the audit disputed."),
  flips: z.array(Flip),
  report: Report,
  refusal: Failure.describe("What grading said once a byte had changed."),
});
export type Demo = z.infer<typeof Demo>;
