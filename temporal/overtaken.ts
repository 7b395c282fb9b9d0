// A workflow that hears nothing of a signature may hold work that the signature has outdated, such
// as runs that Ctrl-C interrupted. It is ended before any worker could resume that work.
import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Client } from "@temporalio/client";
import { listFolder } from "../core/base/system.ts";
import type { Workspace } from "../core/base/workspace.ts";
import { parseReference } from "../core/dataset/integrity.ts";
import type { DatasetVersion } from "../schemas/pipeline.ts";
import { workflowIdOf } from "./names.ts";
import { serverFiles } from "./server/files.ts";

/** The worker's lock must be held. */
export async function noteOvertaken(
  { stateFolder }: Workspace,
  { dataset, version }: DatasetVersion,
): Promise<void> {
  const { database, overtaken } = serverFiles(stateFolder);
  if (!existsSync(database)) return;
  await mkdir(overtaken, { recursive: true });
  await writeFile(join(overtaken, `${dataset}@v${version}`), "");
}

export async function endOvertaken(workspace: Workspace, client: Client): Promise<void> {
  const { overtaken } = serverFiles(workspace.stateFolder);
  for (const { name } of await listFolder(overtaken)) {
    const { dataset, version = 0 } = parseReference(name);
    const { endWorkflow } = await import("./send.ts");
    await endWorkflow(client, workflowIdOf(workspace, { dataset, version }));
    await rm(join(overtaken, name), { force: true });
  }
}
