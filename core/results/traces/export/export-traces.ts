import type { TraceExportFormat } from "../../../../schemas/trace-export.ts";
import type { Trace } from "../../../../schemas/trace.ts";
import { allCases } from "../../../dataset/cases.ts";
import { jsonLine, shortHash } from "../../../base/data.ts";
import { unknownIdsCautions } from "../../scores/discretion.ts";
import { heldBackOf } from "../../scores/held-back.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { withLoggedTraces } from "../logged-trace.ts";
import { traceOfRun, withIsolation } from "../trace-of-run.ts";
import { toAtif } from "./atif.ts";
import { toOtlp } from "./otlp.ts";
import { countedStore } from "../../../running/runs.ts";
import { openValidDataset } from "../../../grading/datasets.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { plural } from "../../../base/values.ts";
import { readCatalog } from "../catalog/catalog-file.ts";
import { findTrace } from "../catalog/find-trace.ts";
import { withCatalog } from "../catalog/refresh.ts";
import type { TraceRecord } from "../stored-run.ts";
import type { Warn } from "../formats/format.ts";
import { readTraces } from "../formats/index.ts";
import { storedLog } from "../storage/sources.ts";

const WRITERS = { otlp: toOtlp, atif: toAtif } satisfies Record<TraceExportFormat, unknown>;

export interface TracesExport {
  dataset: string;
  runs: number;
  /** Their runs are left out. */
  heldBackCases: number;
  /** That the plan's `heldBack` has an unknown id, if so. */
  cautions: string[];
  /** A line for each run, made as it is read, so keep the workspace open until then. */
  text: AsyncIterable<string>;
}

export function exportTrace(trace: Trace, format: TraceExportFormat): string {
  return `${jsonLine(WRITERS[format](trace))}\n`;
}

/** The runs of the dataset's current variants on its current tasks. */
export async function exportTraces(
  workspace: Workspace,
  name: string,
  format: TraceExportFormat,
): Promise<TracesExport> {
  const dataset = await openValidDataset(workspace, name);
  const { hidden, unknownIds } = await heldBackOf(workspace, dataset);
  const shown = allCases(dataset).filter(({ caseId }) => !hidden.has(caseId));
  const store = await countedStore(workspace, dataset);
  const runs = await store.runsOf(dataset.name, shown);
  const variants = new Map((await store.variants(dataset.name)).map((one) => [one.hash, one]));
  const tasks = new Map(shown.map(({ caseId, content }) => [caseId, content.task.input]));

  async function* lines(): AsyncGenerator<string> {
    for await (const { run, account, logged } of withLoggedTraces(store, runs)) {
      const output = (await store.outputs([run.serial])).get(run.serial) ?? "";
      const variant = variants.get(run.variantHash);
      const named = { ...run, output, variant: variant?.name };
      const trace = withIsolation(traceOfRun(named, account, tasks.get(run.caseId)), variant);
      yield exportTrace({ ...trace, spans: logged?.spans ?? trace.spans }, format);
    }
  }
  return {
    dataset: dataset.name,
    runs: runs.length,
    heldBackCases: hidden.size,
    cautions: unknownIdsCautions(unknownIds),
    text: lines(),
  };
}

/** What the catalog knows of a run, which for an imported one is more than its log does. */
interface Row {
  place: string | null;
  variant: string | null;
  caseId: string | null;
  round: number | null;
  isHeldBack: number;
}

/** A stored run, or every run of a stored log, one to a line and without held-back cases. */
export async function* exportRecord(
  workspace: Workspace,
  record: TraceRecord,
  format: TraceExportFormat,
  warn: Warn,
): AsyncGenerator<Uint8Array> {
  const rows = await rowsOf(workspace, record);
  const hidden = new Set(rows.filter((row) => row.isHeldBack).map(({ place }) => place));
  if (rows.length > 0 && rows.every(({ place }) => hidden.has(place))) {
    const message = `Every run in ${shortHash(record.id)} is, or may be, of a held-back case.`;
    const hint =
      "`import runs` ties a log's runs to their cases. Without --format, you get the record itself.";
    throw new GroundsealError("usage", message, hint);
  }
  const lineOf = (trace: Trace, row?: Row): Buffer =>
    Buffer.from(exportTrace(placed(trace, row), format));
  if (record.kind === "run") {
    yield lineOf((await findTrace(workspace, record.id)).trace, rows[0]);
    return;
  }
  if (hidden.size > 0) warn(`Left out ${plural(hidden.size, "run")} of held-back cases.`);
  const byPlace = new Map(rows.map((row) => [row.place, row]));
  for await (const trace of readTraces(await storedLog(await workspace.store(), record.id), warn)) {
    if (!hidden.has(trace.place)) yield lineOf(trace, byPlace.get(trace.place));
  }
}

function rowsOf(workspace: Workspace, { kind, id }: TraceRecord): Promise<Row[]> {
  const query = `SELECT place, variant, case_id AS caseId, round, held_back AS isHeldBack
    FROM runs WHERE ${kind === "run" ? "id" : "source"} = ?`;
  return withCatalog(workspace, {}, (file) =>
    readCatalog(file, (catalog) => catalog.prepare<[string], Row>(query).all(id)),
  );
}

function placed(trace: Trace, row: Row | undefined): Trace {
  return {
    ...trace,
    variant: row?.variant ?? trace.variant,
    caseId: row?.caseId ?? trace.caseId,
    round: row?.round ?? trace.round,
  };
}
