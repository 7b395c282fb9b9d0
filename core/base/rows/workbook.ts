import { readFile, stat } from "node:fs/promises";
import { unzipSync, type UnzipFileInfo } from "fflate";
import { parseCellRef, readXlsx, type Sheet, type Workbook } from "hucre";
import { GroundsealError, messageOf } from "../errors.ts";
import { sum } from "../system/collections.ts";
import { quote } from "../system/text.ts";
import type { RowFile } from "./cells.ts";
import { readSheet } from "./read-sheet.ts";
import type { RowOptions } from "./text-file.ts";

/** A workbook is held in memory, at several times this size. */
const MAX_UNPACKED_BYTES = 128 * 2 ** 20;
const MAX_CELLS = 10_000_000;
/** What an empty member takes when it is deflated. */
const EMPTY_MEMBER_BYTES = 8;

const SAVE_AGAIN = "Save it as an Excel workbook (.xlsx), or as CSV.";

/** The members that tell what else a zip archive is. */
const OTHER_KINDS = [
  ["content.xml", "an OpenDocument file, such as .ods"],
  ["xl/workbook.bin", "a binary workbook (.xlsb)"],
] as const;

/** The one sheet of an xlsx file that holds anything, or else the one that was named. */
export async function openWorkbook(path: string, options: RowOptions): Promise<RowFile> {
  const { sheets, dateSystem } = await readWorkbook(path);
  const sheet = { ...chosenSheet(path, sheets, options), is1904: dateSystem === "1904" };
  const place = `${path}[${sheet.name}]`;
  return { place, rows: (columns) => readSheet(sheet, columns, { ...options, path: place }) };
}

async function readWorkbook(path: string): Promise<Workbook> {
  if ((await stat(path)).size > MAX_UNPACKED_BYTES) throw tooLarge(path);
  const bytes = await readFile(path);
  try {
    requireWorkbook(path, membersOf(bytes));
    requireFewCells(path, bytes);
    return await readXlsx(bytes, { readStyles: true });
  } catch (error) {
    if (error instanceof GroundsealError) throw error;
    const message = `${path} cannot be read as a workbook: ${messageOf(error)}`;
    throw new GroundsealError("invalid-input", message, SAVE_AGAIN);
  }
}

/** Unpacks nothing. */
function membersOf(zip: Uint8Array): UnzipFileInfo[] {
  const members: UnzipFileInfo[] = [];
  unzipSync(zip, {
    filter(member) {
      members.push(member);
      return false;
    },
  });
  return members;
}

function requireWorkbook(path: string, members: readonly UnzipFileInfo[]): void {
  const names = members.map(({ name }) => name);
  const other = OTHER_KINDS.find(([name]) => names.includes(name))?.[1];
  if (other !== undefined || !names.some((name) => name.startsWith("xl/"))) {
    const message = `${path} is ${other ?? "a zip archive that holds no workbook"}.`;
    throw new GroundsealError("invalid-input", message, other ? SAVE_AGAIN : "Unpack it first.");
  }
  // The reader stops at the size that a member states, unless it states none.
  const unsized = members.find((it) => it.originalSize === 0 && it.size > EMPTY_MEMBER_BYTES);
  if (unsized) throw new Error(`${unsized.name} does not state its size`);
  if (sum(members.map((it) => it.originalSize)) > MAX_UNPACKED_BYTES) throw tooLarge(path);
}

/** The reader fills in every cell up to the last, so a small file could take all the memory. */
function requireFewCells(path: string, zip: Uint8Array): void {
  const sheets = unzipSync(zip, { filter: ({ name }) => name.includes("worksheets/") });
  let cells = 0;
  for (const xml of Object.values(sheets)) {
    let [rows, columns] = [0, 0];
    for (const [, ref = ""] of Buffer.from(xml)
      .toString("latin1")
      .matchAll(/\sr="([A-Z]+\d+)"/g)) {
      const { row, col } = parseCellRef(ref);
      [rows, columns] = [Math.max(rows, row + 1), Math.max(columns, col + 1)];
    }
    cells += rows * columns;
  }
  if (cells <= MAX_CELLS) return;
  throw new GroundsealError(
    "too-large",
    `${path} spans more than ${MAX_CELLS / 1e6} million cells, counting the empty ones.`,
    "Delete the rows and columns beyond the table, or save the sheet as CSV.",
  );
}

function tooLarge(path: string): GroundsealError {
  const message = `${path} unpacks to more than ${MAX_UNPACKED_BYTES / 2 ** 20} MiB.`;
  return new GroundsealError("too-large", message, "Save the sheet as CSV, which is streamed.");
}

function chosenSheet(path: string, sheets: readonly Sheet[], options: RowOptions): Sheet {
  const { sheet: named, onNote, hasFlags = true } = options;
  const namesOf = (some: readonly Sheet[]): string => some.map((it) => quote(it.name)).join(", ");
  if (named !== undefined) {
    // No two sheets of a workbook differ only in letter case.
    const key = (name: string): string => name.normalize("NFC").trim().toLowerCase();
    const found =
      sheets.find(({ name }) => name === named) ??
      sheets.find(({ name }) => key(name) === key(named));
    if (found) return found;
    const message = `${path} has no sheet ${quote(named)}. It has ${namesOf(sheets)}.`;
    throw new GroundsealError("invalid-input", message, "Name one of them with --sheet.");
  }

  const filled = sheets.filter(({ rows }) => rows.some((row) => row.some((it) => it !== null)));
  const [only, another] = filled.filter(({ hidden, veryHidden }) => !hidden && !veryHidden);
  if (filled.length === 0) {
    const hint = "A table needs a header and at least one row below it.";
    throw new GroundsealError("invalid-input", `${path} holds no rows.`, hint);
  }
  if (!only || another) {
    const hint = hasFlags ? "Name the one to read with --sheet." : "Keep only the one to read.";
    throw new GroundsealError("invalid-input", `${path} has the sheets ${namesOf(filled)}.`, hint);
  }
  const hidden = filled.filter((sheet) => sheet !== only);
  if (hidden.length > 0) {
    const message = `the sheet ${quote(only.name)} was read, and not the hidden ${namesOf(hidden)}.`;
    onNote?.({ path, message });
  }
  return only;
}
