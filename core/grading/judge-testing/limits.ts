import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { JudgeLimits } from "../../../schemas/judge.ts";
import { Plan } from "../../../schemas/plan.ts";
import { GroundsealError } from "../../base/errors.ts";
import { unlessMissing } from "../../base/system/files.ts";
import {
  datasetPath,
  listDatasets,
  noSuchDataset,
  PLAN_FILE,
} from "../../base/workspace/layout.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { readYamlFile } from "../../base/workspace/yaml-file.ts";

export interface PlannedLimits {
  limits: JudgeLimits;
  /** Whose plans they come from. With none, they are the defaults. */
  datasets: string[];
}

/** The limits of one dataset's plan, or the strictest of all the plans that use the judge. */
export async function limitsFor(
  workspace: Workspace,
  judge: string,
  dataset?: string,
): Promise<PlannedLimits> {
  const users = new Map<string, JudgeLimits>();
  for (const name of dataset === undefined ? await listDatasets(workspace) : [dataset]) {
    const path = datasetPath(name, PLAN_FILE);
    const bytes = await unlessMissing(readFile(join(workspace.root, path)));
    if (!bytes && name === dataset) throw await noSuchDataset(workspace, name);
    const planned = bytes && readYamlFile(path, bytes, Plan).judge;
    if (planned?.name === judge) users.set(name, planned);
    else if (name === dataset) {
      const hint = "Name it there under `judge`, or leave out --dataset.";
      throw new GroundsealError("usage", `${path} does not use the judge ${judge}.`, hint);
    }
  }
  const all = users.size > 0 ? [...users.values()] : [JudgeLimits.parse({})];
  const limits = {
    maxFalsePassRate: Math.min(...all.map(({ maxFalsePassRate }) => maxFalsePassRate)),
    minExamples: Math.max(...all.map(({ minExamples }) => minExamples)),
  };
  return { limits, datasets: [...users.keys()] };
}
