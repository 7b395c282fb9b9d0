import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { stringify } from "yaml";
import type { Model } from "../../running/models/model.ts";
import { modelNamed } from "../../running/models/resolve.ts";
import { datasetPath, judgePath, PLAN_FILE, SETTINGS_FILE } from "../../base/workspace/layout.ts";
import { readSettings } from "../../base/workspace/settings.ts";
import {
  openWorkspace,
  writeWorkspaceFile,
  type Workspace,
} from "../../base/workspace/workspace.ts";
import { EXAMPLE } from "./example.ts";

const JUDGE = "grounded";

/** A model of the workspace that the command was started in. */
export async function configuredModel(alias: string): Promise<Model> {
  return modelNamed(await readSettings(await openWorkspace()), alias, "--model");
}

/** Gives a fresh copy of the example a judge, so that its `onlyWithJudge` criteria apply. */
export async function addExampleJudge(copy: Workspace, { alias, ...model }: Model): Promise<void> {
  const append = (path: string, keys: object): Promise<void> =>
    appendFile(join(copy.root, path), stringify(keys));
  await append(SETTINGS_FILE, { models: { [alias]: model } });
  await writeWorkspaceFile(copy, judgePath(JUDGE), stringify({ models: [alias] }));
  await append(datasetPath(EXAMPLE, PLAN_FILE), { judge: JUDGE });
}
