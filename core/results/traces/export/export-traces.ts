import type { TraceExportFormat } from "../../../../schemas/trace-export.ts";
import type { Trace } from "../../../../schemas/trace.ts";
import { allCases } from "../../../dataset/cases.ts";
import { jsonLine } from "../../../base/data.ts";
import { heldBackIds } from "../../scores/held-back.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { traceOfRun } from "../trace-of-run.ts";
import { toAtif } from "./atif.ts";
import { toOtlp } from "./otlp.ts";
import { countedStore } from "../../../running/runs.ts";
import { openValidDataset } from "../../../grading/datasets.ts";

const WRITERS = { otlp: toOtlp, atif: toAtif } satisfies Record<TraceExportFormat, unknown>;

export interface TracesExport {
  dataset: string;
  runs: number;
  /** Their runs are left out. */
  heldBackCases: number;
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
  const hidden = heldBackIds(dataset.plan, allCases(dataset));
  const shown = allCases(dataset).filter(({ caseId }) => !hidden.has(caseId));
  const store = await countedStore(workspace, dataset);
  const runs = await store.runsOf(dataset.name, shown);
  const variants = new Map((await store.variants(dataset.name)).map((one) => [one.hash, one.name]));
  const tasks = new Map(shown.map(({ caseId, content }) => [caseId, content.task.input]));

  async function* lines(): AsyncGenerator<string> {
    for (const { serial, ...run } of runs) {
      const output = (await store.outputs([serial])).get(serial) ?? "";
      const account = (await store.transcripts([serial])).get(serial);
      const named = { ...run, output, variant: variants.get(run.variantHash) };
      yield exportTrace(traceOfRun(named, account, tasks.get(run.caseId)), format);
    }
  }
  return { dataset: dataset.name, runs: runs.length, heldBackCases: hidden.size, text: lines() };
}
