import { hasKey } from "../../../../schemas/criterion.ts";
import type { CaseLine, CasesExported, CasesFormat } from "../../../../schemas/export.ts";
import type { Case } from "../../../../schemas/case.ts";
import { jsonLine } from "../../../base/data.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { allCases, clockOf, environmentNamed, type Dataset } from "../../../dataset/cases.ts";
import type { VerifyOptions } from "../../../dataset/integrity.ts";
import { openPinned } from "../../../grading/grades.ts";
import { unknownIdsCautions } from "../../scores/discretion.ts";
import { heldBackIds, heldBackOf } from "../../scores/held-back.ts";
import { inLargePieces } from "../output-file.ts";
import { columnsOf } from "./columns.ts";
import { casesCsv, checkCells } from "./csv.ts";

export interface ExportCasesOptions extends VerifyOptions {
  /** By default, JSON Lines. */
  format?: CasesFormat;
  withTruth?: boolean;
  /** Add the held-back cases. */
  heldBack?: boolean;
}

export interface CasesExport extends Omit<CasesExported, "file"> {
  bytes: AsyncIterable<Uint8Array>;
}

/** The cases are parsed from the bytes that were verified, and any refusal comes before a byte. */
export async function exportCases(
  workspace: Workspace,
  reference: string,
  { format = "jsonl", withTruth = false, heldBack = false, ...trust }: ExportCasesOptions = {},
): Promise<CasesExport> {
  const dataset = await openPinned(workspace, reference, trust);
  const { name, snapshot } = dataset;
  const [hash, pinnedVersion] = [snapshot.hash, snapshot.pin.version];
  const all = caseLines(dataset, pinnedVersion, withTruth);
  const lines = all.filter((line) => heldBack || !line.heldBack);
  const { unknownIds } = await heldBackOf(workspace, dataset);
  const { notes, bytes } = await written(lines, format, withTruth);
  return {
    dataset: name,
    hash,
    pinnedVersion,
    rounds: dataset.plan.rounds,
    format,
    withTruth,
    cases: lines.length,
    leftOut: all.length - lines.length,
    notes: [...unknownIdsCautions(unknownIds), ...notes],
    bytes,
  };
}

/** python/ makes the same lines without Node. tests/fixtures/readers keeps the two equal. */
export function caseLines(dataset: Dataset, pinnedVersion: number, withTruth: boolean): CaseLine[] {
  const cases = allCases(dataset);
  const hidden = heldBackIds(dataset.plan, cases);
  return cases.map(({ caseId, environment, content }) => {
    const { type, tier, task } = content;
    return {
      version: 1,
      dataset: dataset.name,
      datasetHash: dataset.snapshot.hash,
      pinnedVersion,
      environment,
      id: caseId,
      type,
      tier,
      heldBack: hidden.has(caseId),
      input: task.input,
      clock: clockOf(environmentNamed(dataset, environment), task),
      actions: task.actions,
      ...(withTruth && truthOf(content)),
    };
  });
}

/** Notes, defect classes and the like go with the criteria, since they tell the answer too. */
function truthOf({ truth, twinOf, defectClasses, costly, notes }: Case): Partial<CaseLine> {
  const [keyed, other] = truth.criteria.filter(hasKey);
  const key = keyed && !other && { expected: keyed.expected, accept: keyed.accept };
  return { ...key, criteria: truth.criteria, twinOf, defectClasses, costly, notes };
}

async function written(
  lines: readonly CaseLine[],
  format: CasesFormat,
  withTruth: boolean,
): Promise<Pick<CasesExport, "notes" | "bytes">> {
  const columns = columnsOf(withTruth);
  switch (format) {
    case "jsonl":
      return { notes: [], bytes: inLargePieces(jsonLines(lines)) };
    case "csv":
      return { notes: checkCells(lines, columns), bytes: inLargePieces(casesCsv(lines, columns)) };
    case "parquet":
      return { notes: [], bytes: (await import("./parquet.ts")).casesParquet(lines, columns) };
  }
}

function* jsonLines(lines: readonly CaseLine[]): Generator<string> {
  for (const line of lines) yield `${jsonLine(line)}\n`;
}
