import type { Grading } from "../../schemas/grading.ts";
import { parseReference } from "../integrity/verify.ts";
import { checkPrediction } from "../predictions/check.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { GradingOptions } from "./grade-cases.ts";
import { gradeDataset } from "./grade-dataset.ts";
import { openForGrading, type OpenOptions } from "./open-for-grading.ts";

export interface GradeOptions extends OpenOptions, GradingOptions {}

/** Verifies the dataset, then grades every run that lacks a grade. `reference` is `D` or `D@vN`. */
export async function grade(
  workspace: Workspace,
  reference: string,
  options: GradeOptions = {},
): Promise<Grading> {
  const { fresh, onProgress } = options;
  const dataset = await openForGrading(workspace, reference, options);
  const tracksFlips = parseReference(reference).version === undefined;
  const grading = await gradeDataset(workspace, dataset, { fresh, onProgress, tracksFlips });
  const prediction = tracksFlips ? await checkPrediction(workspace, dataset) : undefined;
  return { ...grading, ...(prediction && { prediction }) };
}
