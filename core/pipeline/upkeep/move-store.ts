import type { StoreMoved, Tally } from "../../../schemas/store.ts";
import { GroundsealError } from "../../base/errors.ts";
import {
  copyRecords,
  copyReplies,
  damaged,
  listRuns,
  openDatabase,
  postgresStore,
  STORE_VARIABLE,
  storedDatasets,
  type ArchiveWriter,
  type ListedRun,
  type PostgresDatabase,
  type Store,
  type StoredGrade,
  type VariantState,
} from "../../base/store.ts";
import { groupBy, plural, quote } from "../../base/values.ts";
import { ingestLog, storedLog } from "../../results/traces.ts";
import {
  hasLocalStore,
  openLocalStore,
  SETTINGS_FILE,
  storeUrl,
  type Workspace,
} from "../../base/workspace.ts";
import { checkStore, describeDamage, readRuns, verifyBlob, verifyLog } from "./check-store.ts";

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

interface Move {
  local: Store;
  shared: Store;
  result: StoreMoved;
  onProgress: (text: string) => void;
}

/** One dataset's variants, runs and grades. Where the stores disagree, the shared one stands. */
async function moveRuns(move: Move, dataset: string): Promise<void> {
  const { local, shared, result, onProgress } = move;
  const serials = await shared.restore(dataset, async (writer) => {
    await mergeVariants(move, dataset, writer);
    return copyRuns(move, dataset, writer);
  });
  let [verified, differing] = [0, 0];
  for await (const listed of listRuns(local.tables, dataset)) {
    // A run that the local store has gained since is left for the next move.
    const runs = listed.filter(({ serial }) => serials.has(serial));
    const copies = runs.map((run) => ({ ...run, serial: serials.get(run.serial) ?? 0 }));
    await readRuns(shared, copies);
    differing += await mergeGrades(move, runs, serials);
    onProgress(`${dataset}: ${plural((verified += runs.length), "run")} verified`);
  }
  if (differing > 0)
    result.notes.push(
      `${dataset}: for ${plural(differing, "grade")}, the shared store's own stands.`,
    );
}

async function mergeVariants(move: Move, dataset: string, writer: ArchiveWriter): Promise<void> {
  const ours = await move.local.archivedVariants(dataset);
  const theirs = await move.shared.archivedVariants(dataset);
  const sameIn = (states: VariantState[], { variant }: VariantState): VariantState | undefined =>
    states.find((other) => other.variant.hash === variant.hash);

  // A sandbox elsewhere does not clear the runs that were made here without one.
  for (const state of theirs) {
    if (sameIn(ours, state)?.variant.isolation !== "none") continue;
    state.variant.isolation = "none";
    await writer.putState(state);
  }
  for (const state of ours) {
    const { name } = state.variant;
    const rival = theirs.find((other) => other.variant.name === name && !other.superseded);
    const isKnown = sameIn(theirs, state) !== undefined;
    // If we have had their state and moved on from it, ours is the later.
    const isLater = !isKnown && rival !== undefined && sameIn(ours, rival) !== undefined;
    if (isLater && !state.superseded) await writer.putState({ ...rival, superseded: true });
    const yields = rival !== undefined && !isLater && rival.variant.hash !== state.variant.hash;
    if (!isKnown) await writer.putState({ ...state, superseded: state.superseded || yields });
    if (yields && !state.superseded) {
      const why = "as another of that name counts in the shared store";
      move.result.notes.push(`${dataset}: ${quote(name)} is kept as an earlier state, ${why}.`);
    }
  }
}

/** In their order, which decides who fills a slot. Gives each run's serial in the shared store. */
async function copyRuns(
  { local, result, onProgress }: Move,
  dataset: string,
  writer: ArchiveWriter,
): Promise<Map<number, number>> {
  const serials = new Map<number, number>();
  let displaced = 0;
  for await (const listed of listRuns(local.tables, dataset)) {
    for (const { run, account } of await readRuns(local, listed)) {
      const { serial, counted, isNew } = await writer.restoreRun(run, account);
      serials.set(run.serial, serial);
      result.runs[isNew ? "added" : "present"] += 1;
      if (run.counted && !counted) displaced += 1;
    }
    onProgress(`${dataset}: ${plural(serials.size, "run")} copied`);
  }
  if (displaced > 0) {
    const why = "as another run fills the slot in the shared store";
    result.notes.push(`${dataset}: ${plural(displaced, "run")} kept but not counted, ${why}.`);
  }
  return serials;
}

/** Our revisions of a grade are added if theirs are the start of ours. Counts those that differ. */
async function mergeGrades(
  { local, shared, result }: Move,
  runs: readonly ListedRun[],
  serials: ReadonlyMap<number, number>,
): Promise<number> {
  const there = (serial: number): number => serials.get(serial) ?? 0;
  const grades = await local.gradesOf(runs.map(({ serial }) => serial));
  const ours = histories(grades.map((grade) => ({ ...grade, serial: there(grade.serial) })));
  const readTheirs = async (): Promise<Histories> =>
    histories(await shared.gradesOf(runs.map(({ serial }) => there(serial))));

  const theirs = await readTheirs();
  const added: StoredGrade[] = [];
  let differing = 0;
  for (const [key, history] of ours) {
    const known = theirs.get(key) ?? [];
    if (known.every((one, at) => isSame(one, history[at])))
      added.push(...history.slice(known.length));
    else if (!isSame(known.at(-1), history.at(-1))) differing += 1;
  }
  await shared.addGrades(added);
  const stored = await readTheirs();
  if (!added.every((one) => stored.get(keyOf(one))?.some((other) => isSame(one, other))))
    throw damaged("a grade that was just moved cannot be read back");
  result.grades.added += added.length;
  result.grades.present += grades.length - added.length;
  return differing;
}

type Histories = Map<string, StoredGrade[]>;

function histories(grades: readonly StoredGrade[]): Histories {
  return groupBy(grades, keyOf);
}

function keyOf({ serial, criterionKey }: StoredGrade): string {
  return `${serial} ${criterionKey}`;
}

function isSame(one: StoredGrade | undefined, other: StoredGrade | undefined): boolean {
  return JSON.stringify(one?.grade) === JSON.stringify(other?.grade);
}
