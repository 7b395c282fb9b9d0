import { join } from "node:path";
import type { Store } from "../../../base/store.ts";
import { listFolder, withLock } from "../../../base/system.ts";
import { sha256 } from "../../../base/data.ts";
import {
  datasetPath,
  JUDGE_RECORDS_FOLDER,
  JUDGES_FOLDER,
  listDatasets,
  parseYamlFile,
  planPath,
  readWorkspaceFile,
  recordsPath,
  type Workspace,
} from "../../../base/workspace.ts";
import {
  catalogFile,
  indexedParts,
  indexPart,
  isDamage,
  openCatalog,
  removeCatalog,
  type Catalog,
} from "./catalog-file.ts";
import { SPAN_TABLES } from "./tables.ts";
import { statSync } from "node:fs";
import { Plan } from "../../../../schemas/plan.ts";
import type { Variant } from "../../../../schemas/run.ts";
import { countedVariants } from "../../../running/runs.ts";

export interface CatalogOptions {
  /** Use a copy that has no row of a held-back case, so that no SQL can reach one. */
  hidesHeldBack?: boolean;
  rebuilds?: boolean;
  /** Told what the catalog could not take in. With `hidesHeldBack`, of datasets only and not why. */
  warn?: (message: string) => void;
}

/** The part that is stamped last, with the stamps of all the others. */
const WHOLE = "whole";

/** Beside a lone `min`, SQLite takes `run` and `span` from the row that has the minimum. */
const TALLY = `
WITH judged AS (
  SELECT run, dataset, case_id, verdict = 'passed' AS passed,
    sum(verdict = 'passed') OVER own AS passing, sum(verdict = 'failed') OVER own AS failing
  FROM runs WHERE current AND recorded AND case_id IS NOT NULL AND verdict IN ('passed', 'failed')
  WINDOW own AS (PARTITION BY dataset, case_id)
), tallied AS (
  SELECT dataset, case_id, query_hash, passing, failing, run, span, min(call.rowid),
    count(DISTINCT run) FILTER (WHERE passed) AS passing_that_looked,
    count(DISTINCT run) FILTER (WHERE NOT passed) AS failing_that_looked
  FROM judged CROSS JOIN tool_calls AS call USING (run)
  GROUP BY dataset, case_id, query_hash
)
INSERT INTO case_queries
SELECT dataset, case_id, query_hash, passing, passing_that_looked, failing, failing_that_looked, run, span
FROM tallied`;

/** Brings the catalog up to date and lets `read` at its file. A damaged one is built again. */
export async function withCatalog<Result>(
  workspace: Workspace,
  options: CatalogOptions,
  read: (file: string) => Result | Promise<Result>,
): Promise<Result> {
  // Opening the store also makes the folder, and has git ignore it.
  await workspace.store();
  const lock = join(workspace.stateFolder, "locks", "catalog");
  try {
    return await read(await withLock(lock, () => refresh(workspace, options)));
  } catch (error) {
    if (options.rebuilds || !isDamage(error)) throw error;
    return withCatalog(workspace, { ...options, rebuilds: true }, read);
  }
}

async function refresh(workspace: Workspace, options: CatalogOptions): Promise<string> {
  const [file, openFile] = [catalogFile(workspace), catalogFile(workspace, "open")];
  if (options.rebuilds) [file, openFile].forEach(removeCatalog);
  const catalog = openCatalog(file);
  try {
    const stamp = await update(catalog, workspace);
    for (const [part, { note }] of indexedParts(catalog)) {
      if (note === null) continue;
      if (!options.hidesHeldBack || part === WHOLE) options.warn?.(note);
      // A note may name or quote a held-back case's file.
      else if (part.startsWith("dataset "))
        options.warn?.(`The grades of ${part} are left out. \`groundseal traces sql\` says why.`);
    }
    if (!options.hidesHeldBack) return file;
    copyOpenRows(file, openFile, stamp);
    return openFile;
  } finally {
    catalog.close();
  }
}

/** Readers and graders are slow to load, so they are loaded only if there is work for them. */
async function update(catalog: Catalog, workspace: Workspace): Promise<string> {
  const store = await workspace.store();
  const datasets = await listDatasets(workspace);
  const stamps = new Map<string, string>();
  for (const name of datasets)
    stamps.set(`dataset ${name}`, await datasetStamp(workspace, store, name));
  const sources = await store.sources();
  for (const { id } of sources) stamps.set(`source ${id}`, id);
  const whole = sha256(JSON.stringify([...stamps]));

  const parts = indexedParts(catalog);
  if (parts.get(WHOLE)?.stamp === whole) return whole;
  catalog.prepare("DELETE FROM indexed WHERE part = ?").run(WHOLE);
  const hasLostPart = [...parts.keys()].some((part) => part !== WHOLE && !stamps.has(part));
  const newSources = sources.filter(({ id }) => !parts.has(`source ${id}`));
  if (hasLostPart || hasRunsOf(catalog, newSources) || (await isOfAnotherStore(catalog, store))) {
    const tables = ["runs", ...SPAN_TABLES, "grades", "bookmarks", "indexed"];
    catalog.exec(`BEGIN; ${tables.map((table) => `DELETE FROM ${table};`).join("")} COMMIT`);
    parts.clear();
  }
  const index = async (part: string, write: () => Promise<string | undefined>): Promise<void> => {
    const stamp = stamps.get(part) ?? whole;
    if (parts.get(part)?.stamp !== stamp) await indexPart(catalog, part, stamp, write);
  };

  const { indexRuns, indexSource } = await import("./index-runs.ts");
  const { indexGrades, markHeldBack } = await import("./index-grades.ts");
  for (const source of sources)
    await index(`source ${source.id}`, () => indexSource(catalog, store, source));
  for (const name of datasets) {
    await index(`dataset ${name}`, async () => {
      await indexRuns(catalog, store, name);
      return indexGrades(catalog, workspace, name);
    });
  }
  await index(WHOLE, async () => {
    const caution = await markHeldBack(catalog, workspace, datasets);
    tallyCaseQueries(catalog);
    return caution;
  });
  return whole;
}

/** A run that was restored from an archive can come before its log, which tells more. */
function hasRunsOf(catalog: Catalog, sources: readonly { id: string }[]): boolean {
  const any = catalog.prepare("SELECT 1 FROM runs WHERE source = ? LIMIT 1");
  return sources.some(({ id }) => any.get(id) !== undefined);
}

/** A store that was begun afresh, or restored from a backup, gives its serials to other runs. */
async function isOfAnotherStore(catalog: Catalog, store: Store): Promise<boolean> {
  const known = catalog.prepare<[], { dataset: string; id: string; serial: number }>(
    "SELECT dataset, id, max(serial) AS serial FROM runs WHERE serial IS NOT NULL GROUP BY dataset",
  );
  for (const { dataset, id, serial } of known.all()) {
    if (!(await store.runSerials(dataset)).includes(serial)) return true;
    if ((await store.runAt(serial)).id !== id) return true;
  }
  return false;
}

/** Always into a new file, so that not even a free page has held a hidden row. */
function copyOpenRows(file: string, openFile: string, stamp: string): void {
  let copy = openCatalog(openFile);
  try {
    if (indexedParts(copy).get(WHOLE)?.stamp === stamp) return;
    copy.close();
    removeCatalog(openFile);
    copy = openCatalog(openFile);
    copy.prepare("ATTACH ? AS whole").run(file);
    copy.exec("BEGIN; INSERT INTO main.runs SELECT * FROM whole.runs WHERE NOT held_back");
    for (const table of [...SPAN_TABLES, "grades"]) {
      copy.exec(
        `INSERT INTO main.${table} SELECT * FROM whole.${table} WHERE run IN (SELECT run FROM main.runs)`,
      );
    }
    tallyCaseQueries(copy);
    copy.prepare("INSERT INTO main.indexed VALUES (?, ?, NULL)").run(WHOLE, stamp);
    copy.exec("COMMIT");
  } finally {
    copy.close();
  }
}

/** Counts who made each query of each case. That sorts every call, so it is done once per change. */
function tallyCaseQueries(catalog: Catalog): void {
  catalog.exec(`DELETE FROM case_queries; ${TALLY}`);
}

/** Differs once a dataset's rows could. */
async function datasetStamp(workspace: Workspace, store: Store, name: string): Promise<string> {
  const folders = [datasetPath(name), recordsPath(name), JUDGES_FOLDER, JUDGE_RECORDS_FOLDER];
  const files = await Promise.all(folders.map((path) => fileStates(join(workspace.root, path))));
  const variants = [await store.archivedVariants(name), await variantsOf(workspace, name)];
  return sha256(JSON.stringify([await store.archiveStamp(name), variants, files]));
}

/** Nothing if the plan cannot be read, when no run counts. */
async function variantsOf(workspace: Workspace, name: string): Promise<Variant[] | undefined> {
  const path = planPath(name);
  const bytes = await readWorkspaceFile(workspace, path);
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
