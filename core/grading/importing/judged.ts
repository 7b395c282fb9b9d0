import { GroundsealError } from "../../base/errors.ts";
import { listJudges, loadJudge } from "../judges/load.ts";
import { planPath, type Workspace } from "../../base/workspace.ts";
import type { Existing } from "../../dataset/editing.ts";
import type { ImportCasesOptions } from "./options.ts";

/** For `--check judge` without a criterion. A key may be a model answer, or say what one needs. */
export const USUAL_CRITERION =
  "The answer agrees in substance with the reference. " +
  "If the reference states a requirement instead of an answer, the answer meets it.";

type JudgeOptions = Omit<ImportCasesOptions, "file">;

export function importsForJudge(options: JudgeOptions): boolean {
  const { check, criterion, criterionColumn, judge } = options;
  return check === undefined
    ? (criterion ?? criterionColumn ?? judge) !== undefined
    : check === "judge" || (check === "short-answer" && judge !== undefined);
}

/** The judge to add to a plan that has none: the one that was named, or the workspace's only one. */
export async function judgeToPlan(
  workspace: Workspace,
  { plan }: Existing,
  options: JudgeOptions,
): Promise<{ judge?: string; notes: string[] }> {
  const { judge: named, dataset } = options;
  const path = planPath(dataset);
  if (plan?.judge && named !== undefined && named !== plan.judge.name) {
    const hint = "A plan has one judge. Leave out --judge, or change it there.";
    throw new GroundsealError("usage", `${path} names the judge ${plan.judge.name}.`, hint);
  }
  if (plan?.judge || !importsForJudge(options)) return { notes: [] };
  if (named !== undefined) await loadJudge(workspace, named);
  const [judge, other] = named === undefined ? await listJudges(workspace) : [named];
  return judge !== undefined && other === undefined
    ? { judge, notes: [`The plan now names the judge ${judge}.`] }
    : { notes: [`Add \`judge: NAME\` to ${path}, for a judge in judges/NAME.yaml.`] };
}
