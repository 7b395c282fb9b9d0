import { environmentNamed, type Dataset, type Environment } from "../../dataset/loading/dataset.ts";
import { detectionProblems } from "../../grading/detections/validate.ts";
import { withEvidence } from "../../environments/evidence/evidence.ts";
import { errorWithProblems } from "../../base/errors.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";

/** Nobody signs an edit that `start` would then refuse. */
export async function requireSound(
  workspace: Workspace,
  after: Dataset,
  touched: readonly Environment[],
  caseIds: readonly string[],
): Promise<void> {
  const wanted = new Set(caseIds);
  for (const { name } of touched) {
    const environment = environmentNamed(after, name);
    const cases = environment.cases.filter(({ caseId }) => wanted.has(caseId));
    const problems =
      environment.problems.length > 0
        ? environment.problems
        : await withEvidence(workspace, (evidence) =>
            detectionProblems(evidence, after, environment, cases),
          );
    if (problems.length === 0) continue;
    throw errorWithProblems(
      "invalid-input",
      `Afterwards, ${name} would not be valid. Nothing was resolved.`,
      problems,
      "Change the resolution, or mend this with it in one --file.",
    );
  }
}
