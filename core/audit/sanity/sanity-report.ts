import type { SanityReport } from "../../../schemas/sanity.ts";
import { environmentNamed } from "../../dataset/loading/dataset.ts";
import { openForGrading } from "../../grading/grades/open-for-grading.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { checkSanity } from "./check-sanity.ts";

/** Checks the files as they are now, so that a fix can be tried at once. It writes no record. */
export async function sanityReport(
  workspace: Workspace,
  reference: string,
  options: { environment?: string } = {},
): Promise<SanityReport> {
  const dataset = await openForGrading(workspace, reference, { provisional: true });
  const chosen =
    options.environment === undefined
      ? dataset.environments
      : [environmentNamed(dataset, options.environment)];
  const environments: SanityReport["environments"] = [];
  for (const environment of chosen) {
    const sanity = await checkSanity(workspace, dataset, environment);
    environments.push({ name: environment.name, cases: environment.cases.length, ...sanity });
  }
  const met = environments.every(({ weaknesses }) => weaknesses.length === 0);
  return { dataset: dataset.name, hash: dataset.snapshot.hash, met, environments };
}
