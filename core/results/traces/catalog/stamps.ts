import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Plan } from "../../../../schemas/plan.ts";
import type { Variant } from "../../../../schemas/run.ts";
import type { Store } from "../../../base/store/store.ts";
import { unlessMissing, listFolder } from "../../../base/system/files.ts";
import { sha256 } from "../../../base/system/hash.ts";
import {
  PLAN_FILE,
  datasetPath,
  JUDGE_RECORDS_FOLDER,
  JUDGES_FOLDER,
  recordsPath,
} from "../../../base/workspace/layout.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import { parseYamlFile } from "../../../base/workspace/yaml-file.ts";
import { countedVariants } from "../../../running/runs/counted.ts";

/** Differs once a dataset's rows could. */
export async function datasetStamp(
  workspace: Workspace,
  store: Store,
  name: string,
): Promise<string> {
  const folders = [datasetPath(name), recordsPath(name), JUDGES_FOLDER, JUDGE_RECORDS_FOLDER];
  const files = await Promise.all(folders.map((path) => fileStates(join(workspace.root, path))));
  const variants = [await store.archivedVariants(name), await variantsOf(workspace, name)];
  return sha256(JSON.stringify([await store.archiveStamp(name), variants, files]));
}

/** Nothing if the plan cannot be read, when no run counts. */
async function variantsOf(workspace: Workspace, name: string): Promise<Variant[] | undefined> {
  const path = datasetPath(name, PLAN_FILE);
  const bytes = await unlessMissing(readFile(join(workspace.root, path)));
  const plan = bytes && parseYamlFile(path, bytes, Plan);
  return plan?.ok ? countedVariants(workspace, { name, plan: plan.value }) : undefined;
}

/** Hashing evidence would cost more than any query, and nothing is certified from the catalog. */
async function fileStates(folder: string): Promise<string[]> {
  const states: string[][] = [];
  for (const entry of await listFolder(folder)) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) states.push(await fileStates(path));
    else {
      const state = statSync(path, { bigint: true, throwIfNoEntry: false });
      states.push([[path, state?.size, state?.ctimeNs].join()]);
    }
  }
  return states.flat();
}
