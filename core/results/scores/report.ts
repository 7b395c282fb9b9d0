import type { Report } from "../../../schemas/report.ts";
import { openForGrading, type OpenOptions } from "../../grading/grades/open-for-grading.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { scoreDataset, type ScoreOptions } from "./score.ts";

export interface ReportOptions extends OpenOptions, ScoreOptions {}

/** Verifies the dataset, grades what code can, and sums up each variant. `reference` is `D` or `D@vN`. */
export async function report(
  workspace: Workspace,
  reference: string,
  options: ReportOptions = {},
): Promise<Report> {
  const dataset = await openForGrading(workspace, reference, options);
  return (await scoreDataset(workspace, dataset, options)).report;
}
