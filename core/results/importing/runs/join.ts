import { parse } from "node:path";
import { allCases, type Dataset } from "../../../dataset/cases.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { groupBy, plural } from "../../../base/values.ts";
import { readRowOrders, safeName, type RowIds, type Source } from "../../../dataset/editing.ts";
import type { Row } from "../../../base/reading.ts";
import type { ImportRunsOptions } from "../options.ts";

export const CASE_COLUMNS = ["case", "caseId", "id"];

/** How the rows of a file find their cases. */
export interface Join {
  /** The column of case ids, unless rows are joined by their place. */
  column: string | undefined;
  /** Called once for each row, in order. */
  caseIdOf(row: Row): string;
  notes: string[];
}

interface Layout {
  /** The place of each filled row, from 1, when blank rows are counted too. */
  filled: number[];
  total: number;
}

export async function chooseJoin(
  dataset: Dataset,
  source: Source,
  options: ImportRunsOptions,
): Promise<Join> {
  const unreadable: [line: number, message: string][] = [];
  const layout: Layout = { filled: [], total: 0 };
  for await (const entry of await source.entries()) {
    if (entry.kind === "row" && layout.filled.length === 0) {
      const column = caseColumnOf(entry, options);
      if (column !== undefined) return joinByColumn(column, options.idPrefix ?? "");
    }
    if (entry.kind === "problem") unreadable.push([entry.line, entry.message]);
    layout.total++;
    if (entry.kind === "row") layout.filled.push(layout.total);
  }
  for (const [line, message] of unreadable) source.reject(line, message);
  source.requireNoProblems();
  if (layout.filled.length === 0) return joinByColumn("case", "");
  const orders = await readRowOrders(dataset.snapshot);
  return joinByRow(layout, caseFiles(dataset, orders, options.rowsOf), options.file);
}

function caseColumnOf({ cells }: Row, options: ImportRunsOptions): string | undefined {
  const { caseColumn, wide, byRow, rowsOf, ignore = [] } = options;
  if (byRow || rowsOf !== undefined) return undefined;
  const isUsable = (column: string): boolean =>
    cells.value(column) !== undefined &&
    ignore.every((ignored) => cells.value(ignored) !== cells.value(column));
  return caseColumn ?? CASE_COLUMNS.find(isUsable) ?? (wide ? undefined : "case");
}

function joinByColumn(column: string, prefix: string): Join {
  const caseIdOf = ({ cells }: Row): string => {
    const id = cells.text(column)?.trim();
    return id ? prefix + id : "";
  };
  return { column, caseIdOf, notes: [] };
}

interface CaseFile {
  stem: string;
  ids: RowIds;
  count: number;
}

/** The files that were imported, and the files of cases that were written by hand. */
function caseFiles(
  dataset: Dataset,
  orders: ReadonlyMap<string, RowIds>,
  only: string | undefined,
): CaseFile[] {
  const imported = new Set([...orders.values()].flatMap((ids) => [...ids.values()]));
  const handWritten = [...groupBy(allCases(dataset), ({ path }) => path)]
    .filter(([, cases]) => cases.every(({ caseId }) => !imported.has(caseId)))
    .map(([path, cases]): [string, RowIds] => [
      parse(path).name,
      new Map(cases.map(({ caseId }, index) => [index + 1, caseId])),
    ]);
  const files = [...orders, ...handWritten].map(([stem, ids]) => {
    return { stem, ids, count: [...ids.keys()].reduce((a, b) => Math.max(a, b), 0) };
  });
  if (only === undefined) return files;
  const named = files.filter(({ stem }) => [only, safeName(parse(only).name)].includes(stem));
  if (named.length > 0) return named;
  const message = `${dataset.name} has no cases from ${only}.`;
  throw new GroundsealError("not-found", message, `It has ${describe(files)}.`);
}

/** Where a file's numbering skips rows that hold no case, answers may leave those rows out. */
function withoutGaps({ stem, ids }: CaseFile): CaseFile {
  const inOrder = [...ids].sort(([left], [right]) => left - right);
  return { stem, ids: new Map(inOrder.map(([, id], at) => [at + 1, id])), count: ids.size };
}

function joinByRow({ filled, total }: Layout, numbered: CaseFile[], path: string): Join {
  const fits = numbered.some(({ count }) => count === filled.length || count === total);
  const files = fits ? numbered : numbered.map(withoutGaps);
  const fitsWithoutBlanks = files.some(({ count }) => count === filled.length);
  // A blank row is most likely a gap in the sheet, but may be a case that nobody answered.
  const rowCount = fitsWithoutBlanks ? filled.length : total;
  const [file, ...others] = files.filter(({ count }) => count === rowCount);
  const rows = `${path} has ${plural(filled.length, "row")} and no column of case ids`;
  if (!file) {
    const hint = "Add a `case` column, or give exactly one row for each case as it was imported.";
    throw new GroundsealError(
      "invalid-input",
      `${rows}, but there are ${describe(numbered)}.`,
      hint,
    );
  }
  if (others.length > 0) {
    const message = `${rows}, and could follow any of ${describe([file, ...others])}.`;
    throw new GroundsealError("invalid-input", message, `Say which, as in --rows-of ${file.stem}.`);
  }
  const places = (fitsWithoutBlanks ? filled.map((_, index) => index + 1) : filled).values();
  return {
    column: undefined,
    caseIdOf: () => file.ids.get(places.next().value ?? 0) ?? "",
    notes: [`Rows were joined, in order, to the cases from ${file.stem}.`],
  };
}

function describe(files: CaseFile[]): string {
  const shown = files
    .slice(0, 10)
    .map(({ stem, count }) => `${plural(count, "case")} from ${stem}`);
  return shown.join(", ") + (files.length > shown.length ? ", …" : "");
}
