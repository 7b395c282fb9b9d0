import pLimit from "p-limit";
import type { Problem } from "../../../schemas/error.ts";
import { allInOrder } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import { hasEvidence, type Dataset, type Environment } from "../../dataset/cases.ts";
import {
  surveyEvidence,
  withEvidence,
  type Evidence,
  type Validation,
} from "../../environments/evidence.ts";
import { detectionProblems, hiddenFileNotes } from "../detections/validate.ts";
import { briefIdWarnings } from "./brief-ids.ts";

/** Each may take an engine's process, with its memory. */
const ENVIRONMENTS_AT_ONCE = 2;

/** Loads what every case will see and, if nothing is wrong so far, tries its detections on that. */
export async function validateEvidence(
  evidence: Evidence,
  dataset: Dataset,
  environment: Environment,
): Promise<Validation> {
  if (!hasEvidence(environment) || environment.problems.length > 0) {
    return { problems: [], warnings: [] };
  }
  const { problems, warnings } = await surveyEvidence(evidence, dataset, environment);
  if (problems.length > 0) return { problems, warnings };
  const failures = await detectionProblems(evidence, dataset, environment);
  const notes = failures.length > 0 ? [] : await hiddenFileNotes(dataset, environment);
  const ids = await briefIdWarnings(evidence, dataset, environment);
  return { problems: failures, warnings: [...warnings, ...notes, ...ids] };
}

/** The dataset with the problems of its evidence among those of its environments. */
export function withValidatedEvidence<Checked extends Dataset>(
  workspace: Workspace,
  dataset: Checked,
): Promise<{ dataset: Checked; warnings: Problem[] }> {
  return withEvidence(workspace, async (evidence) => {
    const queue = pLimit(ENVIRONMENTS_AT_ONCE);
    const validating = dataset.environments.map((environment) =>
      queue(async () => ({
        environment,
        found: await validateEvidence(evidence, dataset, environment),
      })),
    );
    const environments: Environment[] = [];
    const warnings: Problem[] = [];
    for (const { environment, found } of await allInOrder(validating)) {
      environments.push({ ...environment, problems: [...environment.problems, ...found.problems] });
      warnings.push(...found.warnings);
    }
    return { dataset: { ...dataset, environments }, warnings };
  });
}
