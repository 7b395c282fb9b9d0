import type { Hash } from "../../../../schemas/primitives.ts";
import type { Store } from "../../../base/store.ts";
import type { Catalog } from "./catalog-file.ts";
import { storedTrace } from "../stored-run.ts";
import { SPAN_TABLES } from "./tables.ts";
import { columnsOf, traceWriter, inserter } from "./trace-writer.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { sha256 } from "../../../base/data.ts";
import { bookmarkOf } from "../formats/bookmark.ts";
import { FORMATS, requireFormat } from "../formats/index.ts";
import { storedLog } from "../storage/sources.ts";

interface Logged {
  run: number;
  serial: number | null;
  file: string | null;
}

/** Adds the runs of a dataset that the catalog lacks, one at a time. */
export async function indexRuns(catalog: Catalog, store: Store, dataset: string): Promise<void> {
  const addTrace = traceWriter(catalog);
  const isKnown = catalog.prepare("SELECT 1 FROM runs WHERE serial = ?");
  const findLogged = catalog.prepare<[string, string], Logged>(
    "SELECT run, serial, file FROM runs WHERE source = ? AND place = ?",
  );
  const claim = catalog.prepare(
    `UPDATE runs SET id = ?, name = ?, dataset = ?, variant = ?, case_id = ?, round = ?, outcome = ?,
       cost_usd = ?, seconds = ?, source = ?, place = ?, serial = ? WHERE run = ?`,
  );
  // The runs first: a variant is stored no later than its runs, so none can be missing.
  const serials = await store.runSerials(dataset);
  const states = await store.variantStates(dataset);
  const names = new Map<Hash, string>(states.map(({ hash, name }) => [hash, name]));

  for (const serial of serials.filter((one) => isKnown.get(one) === undefined)) {
    const { trace, run, account } = await storedTrace(store, serial);
    const { id, caseId, round, outcome, costUsd = null, seconds = null } = run;
    const origin = account?.origin;
    const logged = origin && findLogged.get(origin.source, origin.place);
    // An imported run takes over its log's row, unless another run already has.
    let key = logged?.serial === null ? logged.run : undefined;
    if (key === undefined) {
      const isRecorded = account !== undefined;
      key = addTrace(logged ? { ...trace, spans: [] } : trace, {
        id,
        file: logged?.file ?? undefined,
        isRecorded,
      });
      if (logged) copySpans(catalog, logged.run, key);
    }
    const variant = names.get(run.variantHash) ?? run.variantHash;
    const slot = [`${variant}/${caseId}/${round}`, dataset, variant, caseId, round];
    const found = [origin?.source ?? null, origin?.place ?? null, serial];
    claim.run(id, ...slot, outcome, costUsd, seconds, ...found, key);
  }
}

function copySpans(catalog: Catalog, from: number, to: number): void {
  for (const table of SPAN_TABLES) {
    const rest = columnsOf(catalog, table).slice(1).join();
    catalog
      .prepare(`INSERT INTO ${table} SELECT ?, ${rest} FROM ${table} WHERE run = ?`)
      .run(to, from);
  }
}

/** Adds each trace of a stored log. Returns a note if some of it could not be read. */
export async function indexSource(
  catalog: Catalog,
  store: Store,
  { id: source, file }: { id: string; file: string },
): Promise<string | undefined> {
  const addTrace = traceWriter(catalog);
  const addBookmark = inserter(catalog, "bookmarks");
  let note: string | undefined;
  try {
    const log = await storedLog(store, source);
    const format = await requireFormat(log);
    for await (const trace of FORMATS[format].traces(log, (warning) => (note ??= warning))) {
      addTrace(trace, { id: sha256(`${source} ${trace.place}`), source, file, isRecorded: true });
      const bookmark = bookmarkOf(format, trace);
      if (bookmark) addBookmark({ source, place: trace.place, bookmark: JSON.stringify(bookmark) });
    }
  } catch (error) {
    // One unreadable log must not stop every query.
    if (!(error instanceof GroundsealError) || error.code === "store-damaged") throw error;
    return error.message;
  }
  return note;
}
