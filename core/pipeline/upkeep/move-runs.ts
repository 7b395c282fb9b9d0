import type { StoreMoved } from "../../../schemas/store.ts";
import type { ArchiveWriter, VariantState } from "../../base/store/archive-store.ts";
import { listRuns, type ListedRun } from "../../base/store/inventory.ts";
import { damaged } from "../../base/store/packing/damaged.ts";
import type { Store, StoredGrade } from "../../base/store/store.ts";
import { groupBy } from "../../base/system/collections.ts";
import { plural, quote } from "../../base/system/text.ts";
import { readRuns } from "./read-runs.ts";

export interface Move {
  local: Store;
  shared: Store;
  result: StoreMoved;
  onProgress: (text: string) => void;
}

/** One dataset's variants, runs and grades. Where the stores disagree, the shared one stands. */
export async function moveRuns(move: Move, dataset: string): Promise<void> {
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
