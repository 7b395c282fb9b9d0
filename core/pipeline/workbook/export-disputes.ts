import { existsSync } from "node:fs";
import { dirname, extname } from "node:path";
import type { DisputesExported, DisputesFormat } from "../../../schemas/export.ts";
import { listDisputesIn, type ListOptions } from "../../audit/disputes.ts";
import { GroundsealError } from "../../base/errors.ts";
import { parseRows } from "../../base/reading.ts";
import { allResolutionsByCase, readRecords } from "../../base/records.ts";
import { writeAtomically } from "../../base/system.ts";
import { readingOnce, type Workspace } from "../../base/workspace.ts";
import { casesById, environmentNamed } from "../../dataset/cases.ts";
import { openForReview } from "../../grading/datasets.ts";
import { describeTruths } from "../../grading/wording.ts";
import { heldBackOf } from "../../results/reports.ts";
import { csvCell, printable, requireWritable } from "../../results/transfer.ts";
import { isExported, isUndecided, STAMP_COLUMN } from "../resolving/exported-row.ts";
import { writeStamp } from "../resolving/stamp.ts";
import { COLUMNS } from "./rows.ts";

/** Excel's cells hold 32,767 characters. */
const CELL_LENGTH = 31_000;

export interface ExportDisputesOptions extends Omit<ListOptions, "all" | "case"> {
  /** Ends in .xlsx or .csv. */
  file: string;
  /** Only the cases that spot checks drew. */
  sample?: boolean;
}

/** Writes the cases that wait for a person as a table to fill in, which `readRequests` reads back. */
export async function exportDisputes(
  opened: Workspace,
  name: string,
  { file, sample = false, limit, ...options }: ExportDisputesOptions,
): Promise<DisputesExported> {
  const workspace = readingOnce(opened);
  const format = formatOf(file);
  await requireWritable(workspace, file);
  await requireNoDecisions(file);

  const dataset = await openForReview(workspace, name);
  const { statements } = await readRecords(workspace, name);
  const list = await listDisputesIn({ workspace, dataset, statements }, options);
  const cases = casesById(dataset);
  const chosen = list.disputes
    .filter(({ drawn }) => drawn === true || !sample)
    .flatMap((dispute) => {
      const placed = cases.get(dispute.case);
      return placed ? { dispute, placed } : [];
    })
    .slice(0, limit);
  const shown = chosen.map(({ placed }) => placed);
  const truths = await describeTruths(workspace, dataset, shown);
  const histories = allResolutionsByCase(statements);
  const { hidden } = await heldBackOf(workspace, dataset);
  const rows = chosen.map(({ dispute, placed }) => {
    const exported = {
      dispute,
      placed,
      truth: truths.get(dispute.case),
      isHeldBack: hidden.has(dispute.case),
      stamp: writeStamp(placed, histories.get(dispute.case) ?? [], dispute.council?.edit),
    };
    return COLUMNS.map(({ text }) => fitted(text?.(exported) ?? ""));
  });
  const bytes = await bytesOf(format, [COLUMNS.map(({ title }) => title), ...rows]);
  await writeAtomically(file, bytes, dirname(file));
  return {
    dataset: name,
    file,
    format,
    cases: chosen.length,
    drawn: chosen.filter(({ dispute }) => dispute.drawn).length,
    heldBackCases: shown.filter(({ caseId }) => hidden.has(caseId)).length,
    quotesExternal: shown.some(
      ({ environment }) => environmentNamed(dataset, environment).definition.external.length > 0,
    ),
  };
}

function formatOf(file: string): DisputesFormat {
  const ending = extname(file).slice(1).toLowerCase();
  if (ending === "xlsx" || ending === "csv") return ending;
  const message = `Disputes are written as .xlsx or .csv, and ${JSON.stringify(file)} is neither.`;
  throw new GroundsealError("usage", message, "Name a file such as disputes.xlsx.");
}

/** A person's work may exist nowhere else. A file that is no table holds none. */
async function requireNoDecisions(file: string): Promise<void> {
  if (!existsSync(file)) return;
  const rows = await parseRows(
    file,
    { columns: ["case", STAMP_COLUMN] },
    ({ cells }) => isExported(cells) && !isUndecided(cells),
  ).catch(() => undefined);
  if (!rows?.parsed.includes(true)) return;
  const hint = "Name another file after --output, or remove this one once it is resolved.";
  throw new GroundsealError("usage", `${file} holds decisions, which would be lost.`, hint);
}

/** A long task opens with instructions and closes with the question, so both ends are kept. */
function fitted(text: string): string {
  const whole = printable(text, Infinity);
  if (whole.length <= CELL_LENGTH) return whole;
  const gap = "[… Too long for a cell. `groundseal disputes --case` shows all of it. …]";
  const ends = [whole.slice(0, CELL_LENGTH / 2), gap, whole.slice(-CELL_LENGTH / 2)];
  return printable(ends.join("\n"), Infinity);
}

async function bytesOf(format: DisputesFormat, rows: string[][]): Promise<Uint8Array> {
  if (format === "xlsx") return (await import("./write-workbook.ts")).writeWorkbook(rows);
  return Buffer.from(`\uFEFF${rows.map((row) => `${row.map(csvCell).join()}\r\n`).join("")}`);
}
