import type { StoreMoved, Tally } from "../../../schemas/store.ts";
import { GroundsealError } from "../../base/errors.ts";
import { storedDatasets } from "../../base/store/inventory.ts";
import { copyRecords, copyReplies } from "../../base/store/postgres/copy-rows.ts";
import { openDatabase, type PostgresDatabase } from "../../base/store/postgres/database.ts";
import { postgresStore } from "../../base/store/postgres/postgres-store.ts";
import type { Store } from "../../base/store/store.ts";
import { plural } from "../../base/system/text.ts";
import { ingestLog, storedLog } from "../../results/traces/storage/sources.ts";
import { SETTINGS_FILE } from "../../base/workspace/layout.ts";
import { STORE_VARIABLE } from "../../base/store/credentials.ts";
import { storeUrl } from "../../base/workspace/store-url.ts";
import { hasLocalStore, openLocalStore, type Workspace } from "../../base/workspace/workspace.ts";
import { checkStore, describeDamage, verifyBlob, verifyLog } from "./check-store.ts";
import { moveRuns, type Move } from "./move-runs.ts";

/** Copies the local store into the shared one. Every step can be repeated, and adds nothing twice. */
export async function moveStore(
  workspace: Workspace,
  onProgress: (text: string) => void = () => undefined,
): Promise<StoreMoved> {
  const url = await storeUrl(workspace.root);
  if (url === undefined) {
    throw new GroundsealError(
      "usage",
      "No shared store is configured, so there is nowhere to move to.",
      `Set ${STORE_VARIABLE}, or \`store: { url: postgres://… }\` in ${SETTINGS_FILE}.`,
    );
  }
  if (!hasLocalStore(workspace)) {
    throw new GroundsealError(
      "not-found",
      `${workspace.root} has no local store, so there is nothing to move.`,
      "Run this in the clone that holds the runs, in .groundseal/store.db.",
    );
  }
  const database = await openDatabase(url, workspace.id);
  try {
    const local = await openLocalStore(workspace);
    return await moveInto(database, local, onProgress).finally(() => local.close());
  } finally {
    await database.close();
  }
}

async function moveInto(
  database: PostgresDatabase,
  local: Store,
  onProgress: Move["onProgress"],
): Promise<StoreMoved> {
  await requireIdle(local);
  onProgress("Checking the local store");
  await requireSound(local);
  const none = (): Tally => ({ added: 0, present: 0 });
  const result: StoreMoved = {
    to: database.address,
    ...{ runs: none(), grades: none(), replies: none(), blobs: none(), logs: none() },
    spentUsd: (await local.spending()).usd,
    notes: [],
  };
  const move = { local, shared: postgresStore(database), result, onProgress };
  // What is referred to goes first: runs name their logs, and verdicts rest on replies.
  await moveBlobs(move);
  await moveLogs(move);
  result.replies = await copyReplies(database, local.tables);
  for (const dataset of await storedDatasets(local.tables)) await moveRuns(move, dataset);
  await copyRecords(database, local.tables);
  return result;
}

async function requireIdle({ tables }: Store): Promise<void> {
  const { length } = await tables.select("SELECT id FROM claims WHERE expires_at >= $1", [
    Date.now(),
  ]);
  if (length === 0) return;
  throw new GroundsealError(
    "out-of-order",
    `The local store has ${plural(length, "run")} under way. Nothing was moved.`,
    "Let the work end, or stop it and wait a minute. Then repeat the command.",
  );
}

async function requireSound(local: Store): Promise<void> {
  const { damaged } = await checkStore(local);
  if (damaged.length === 0) return;
  throw new GroundsealError(
    "store-damaged",
    ["The local store is damaged. Nothing was moved.", ...describeDamage(damaged)].join("\n  "),
    "Restore .groundseal/store.db from a backup, and delete any damaged blob from .groundseal/blobs.",
  );
}

async function moveBlobs({ local, shared, result, onProgress }: Move): Promise<void> {
  const hashes = await local.tables.blobHashes();
  for (const [index, hash] of hashes.entries()) {
    onProgress(`Blob ${index + 1} of ${hashes.length}`);
    const isPresent = await shared.hasBlob(hash);
    if (!isPresent) await shared.putBlob(hash, local.openBlob(hash));
    await verifyBlob(shared, hash);
    result.blobs[isPresent ? "present" : "added"] += 1;
  }
}

/** They are packed afresh, since each store has dictionaries of its own. */
async function moveLogs({ local, shared, result, onProgress }: Move): Promise<void> {
  const sources = await local.sources();
  for (const [index, { id, format }] of sources.entries()) {
    onProgress(`Log ${index + 1} of ${sources.length}`);
    const isPresent = (await shared.source(id)) !== undefined;
    if (!isPresent) await ingestLog(shared, await storedLog(local, id), format);
    await verifyLog(shared, id);
    result.logs[isPresent ? "present" : "added"] += 1;
  }
}
