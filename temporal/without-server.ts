// Starting a server and a worker takes several times as long as a signature and the computing after it.
import { existsSync } from "node:fs";
import { toFailure } from "../core/base/errors.ts";
import { putJson } from "../core/base/store.ts";
import { tryLock } from "../core/base/system.ts";
import { withCommas } from "../core/base/values.ts";
import { readSettings, type Workspace } from "../core/base/workspace.ts";
import type { Dataset } from "../core/dataset/cases.ts";
import { findKeptSnapshot } from "../core/dataset/integrity.ts";
import {
  gatherFacts,
  gradeAndAudit,
  isOnlyComputed,
  pendingWorkOf,
  pushPin,
  type Situation,
} from "../core/pipeline/certifying.ts";
import { whileWorkingOn } from "../core/pipeline/work.ts";
import type { PendingWork, Reply } from "../schemas/pipeline.ts";
import type { Listener } from "./link.ts";
import { noteOvertaken } from "./overtaken.ts";
import { sharedQueuesOf } from "./queues.ts";
import { configuredEndpoint } from "./server/configured.ts";
import { serverFiles, workerLockFile } from "./server/files.ts";

/** False if a server is configured, is up or was left by a crash, or if workers share the store. */
export async function hasNoServer(workspace: Workspace): Promise<boolean> {
  return (
    !existsSync(serverFiles(workspace.stateFolder).record) &&
    !(await sharedQueuesOf(workspace)) &&
    !(await configuredEndpoint((await readSettings(workspace)).temporal))
  );
}

/**
 * Does what the workflow would do after a signature, as the workspace's worker. Gives nothing, and
 * has done nothing, if that takes an agent or a model, or waiting for another process's work.
 */
export async function advanceWithoutServer(
  workspace: Workspace,
  { dataset, standing }: Situation,
  { isAside, onProgress }: { isAside: boolean } & Pick<Listener, "onProgress">,
): Promise<Reply | undefined> {
  const lock = tryLock(workerLockFile(workspace.stateFolder));
  if (!lock) return isAside ? { gradings: [] } : undefined;
  try {
    const store = await workspace.store();
    // The work tree may be edited meanwhile, so files are read from the store, as a worker does.
    const snapshot = await findKeptSnapshot(store, dataset.name, standing.hash);
    if (!snapshot) return undefined;
    const kept = { ...dataset, snapshot };
    const pending = pendingWorkOf(await gatherFacts(workspace, kept));
    const work = pending.stage === "plan" ? { ...pending, unfinished: [] } : pending;
    if (!isOnlyComputed(work)) return undefined;
    await noteOvertaken(workspace, { dataset: dataset.name, version: standing.version });
    return await whileWorkingOn(workspace, dataset.name, () =>
      compute(workspace, kept, work, onProgress),
    );
  } finally {
    lock.release();
  }
}

/** As in the workflow, an environment that fails holds up neither the others nor the push. */
async function compute(
  workspace: Workspace,
  dataset: Dataset,
  { stage, unfinished }: PendingWork,
  show: Listener["onProgress"],
): Promise<Reply> {
  const store = await workspace.store();
  const reply: Reply = { gradings: [] };
  const progressOf = (label: string) => (done: number, total: number) =>
    show?.(`${label}: ${withCommas(done)} of ${withCommas(total)} cases`);
  for (const { environment } of unfinished) {
    try {
      const grading = await gradeAndAudit(workspace, dataset, environment, progressOf);
      if (grading) reply.gradings.push(await putJson(store, grading));
    } catch (error) {
      reply.failure ??= toFailure(error);
    }
  }
  const publication = stage === "pinned" && (await pushPin(workspace, dataset));
  return publication ? { ...reply, publication: await putJson(store, publication) } : reply;
}
