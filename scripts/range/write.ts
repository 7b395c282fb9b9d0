import { rm } from "node:fs/promises";
import { join } from "node:path";
import { mutate } from "../../core/grading/labelling/mutate.ts";
import { EXAMPLE } from "../../core/pipeline/setup/example.ts";
import { datasetPath } from "../../core/base/workspace/layout.ts";
import { writeWorkspaceFile, type Workspace } from "../../core/base/workspace/workspace.ts";
import { rangeFiles, simulateRange } from "./range.ts";

/** Replaces the example in a workspace: the simulated files, and the mutations that they ask for. */
export async function writeRange(workspace: Workspace, seed: string): Promise<void> {
  const files = rangeFiles(simulateRange(seed));
  await rm(join(workspace.root, datasetPath(EXAMPLE)), { recursive: true, force: true });
  for (const [path, text] of files) {
    await writeWorkspaceFile(workspace, datasetPath(EXAMPLE, path), text);
  }
  await mutate(workspace, EXAMPLE, { seed });
}
