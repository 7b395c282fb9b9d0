import type { Trace } from "../../../../schemas/trace.ts";
import { allCases } from "../../../dataset/cases.ts";
import { openDataset } from "../../../grading/datasets.ts";
import { GroundsealError } from "../../../base/errors.ts";
import type { TaskRef } from "../../../base/store.ts";
import { shortHash } from "../../../base/data.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { traceAt, type Bookmark } from "../formats/bookmark.ts";
import type { Log } from "../formats/format.ts";
import { readTraces } from "../formats/index.ts";
import { storedLog } from "../storage/sources.ts";
import { readCatalog, type Catalog } from "./catalog-file.ts";
import { withCatalog } from "./refresh.ts";
import { storedTrace } from "../stored-run.ts";
import { withIsolation } from "../trace-of-run.ts";

const MOST_LISTED = 10;

/** A row of `runs`, as far as it names a run and says where it is. */
export interface CataloguedRun {
  run: number;
  id: string;
  name: string;
  dataset: string | null;
  verdict: string | null;
  current: number;
  source: string | null;
  /** Null unless the store has the source. */
  file: string | null;
  place: string | null;
  serial: number | null;
}

export interface FoundTrace {
  run: CataloguedRun;
  grades: { criterion: string; outcome: string; reason: string | null }[];
  trace: Trace;
}

const MATCHING = `
SELECT * FROM runs
WHERE (length(:name) >= 4 AND :name IN (substr(id, 1, length(:name)), substr(source, 1, length(:name))))
   OR :name IN (name, coalesce(variant || '/', '') || case_id || '/' || coalesce(round, 1),
                variant || '/' || case_id, dataset || '/' || name)`;

/** `name` is the start of its id or its log's, `[DATASET/]VARIANT/CASE/ROUND`, or what the harness calls it. */
export async function findTrace(workspace: Workspace, name: string): Promise<FoundTrace> {
  const { run, grades, bookmark } = await withCatalog(workspace, {}, (file) =>
    readCatalog(file, (catalog) => {
      const found = onlyOne(name, catalog.prepare<object, CataloguedRun>(MATCHING).all({ name }));
      const graded = catalog.prepare<[number], FoundTrace["grades"][number]>(
        "SELECT criterion, outcome, reason FROM grades WHERE run = ?",
      );
      return { run: found, grades: graded.all(found.run), bookmark: bookmarkIn(catalog, found) };
    }),
  );
  return { run, grades, trace: await traceOf(workspace, run, bookmark) };
}

function bookmarkIn(catalog: Catalog, { source, place }: CataloguedRun): Bookmark | undefined {
  const json = catalog
    .prepare<object, string>(
      "SELECT bookmark FROM bookmarks WHERE source = :source AND place = :place",
    )
    .pluck()
    .get({ source, place });
  return json === undefined ? undefined : (JSON.parse(json) as Bookmark);
}

function onlyOne(name: string, matches: CataloguedRun[]): CataloguedRun {
  const current = matches.filter((match) => match.current);
  const [first, second] = current.length > 0 ? current : matches;
  if (!first) {
    const hint = 'List the runs with `groundseal traces sql "SELECT id, name FROM runs"`.';
    throw new GroundsealError("not-found", `No run is called ${JSON.stringify(name)}.`, hint);
  }
  if (!second) return first;
  const listed = matches
    .slice(0, MOST_LISTED)
    .map((run) => `\n  ${shortHash(run.id)}  ${run.dataset ? `${run.dataset}/` : ""}${run.name}`);
  const message = `${JSON.stringify(name)} fits ${matches.length} runs, such as:${listed.join("")}`;
  throw new GroundsealError("usage", message, "Give one's id or whole name.");
}

async function traceOf(
  workspace: Workspace,
  { id, dataset, source, file, place, serial }: CataloguedRun,
  bookmark: Bookmark | undefined,
): Promise<Trace> {
  const store = await workspace.store();
  if (source !== null && file !== null && place !== null) {
    const log = await storedLog(store, source);
    const trace =
      (bookmark && (await traceAt(log, place, bookmark))) ?? (await scanFor(log, place));
    if (trace) return trace;
  }
  if (serial !== null && dataset !== null) {
    const { run, trace } = await storedTrace(store, serial);
    const variant = (await store.variantStates(dataset)).find(
      ({ hash }) => hash === run.variantHash,
    );
    return { ...withIsolation(trace, variant), task: await taskOf(workspace, dataset, run) };
  }
  const hint = "Run `groundseal traces rebuild`.";
  throw new GroundsealError(
    "not-found",
    `Run ${shortHash(id)} is not where the catalog says.`,
    hint,
  );
}

async function scanFor(log: Log, place: string): Promise<Trace | undefined> {
  for await (const trace of readTraces(log, () => undefined)) {
    if (trace.place === place) return trace;
  }
  return undefined;
}

/** The store has only a task's hash, so its text is known while the dataset has it unchanged. */
async function taskOf(
  workspace: Workspace,
  dataset: string,
  { caseId, taskHash }: TaskRef,
): Promise<string | undefined> {
  try {
    const cases = allCases(await openDataset(workspace, dataset));
    const placed = cases.find((one) => one.caseId === caseId && one.taskHash === taskHash);
    return placed?.content.task.input;
  } catch (error) {
    if (!(error instanceof GroundsealError)) throw error;
    return undefined;
  }
}
