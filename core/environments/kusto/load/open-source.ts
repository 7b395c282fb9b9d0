import { GroundsealError } from "../../../base/errors.ts";
import { JsonError } from "../../../base/rows/json-cursor.ts";
import { readTable } from "../../../base/rows/read-table.ts";
import { findTableLayout } from "../../../base/rows/table-layout.ts";
import { openTextFile, type ReadOptions, type TextFile } from "../../../base/rows/text-file.ts";
import { textOf, type Value } from "../../../base/rows/value.ts";
import { readJsonRecords } from "../../duckdb/load/json-records.ts";
import { aboutOriginal, isJson } from "../../duckdb/load/text-files.ts";
import type { StagedFile } from "../../duckdb/messages.ts";
import { startsWith } from "../../duckdb/stage.ts";
import { unusable } from "../../engine/unusable.ts";
import { parseDocument } from "./documents.ts";
import { isQueryExport, queryExportSource } from "./query-export.ts";
import type { Source, SourceRow } from "./source.ts";

/** How the Azure portal heads a datetime column. */
const IN_UTC = / \[UTC\]$/i;
const IN_LOCAL_TIME = / \[Local Time\]$/i;

export async function openSource(
  staged: StagedFile,
  onNote: ReadOptions["onNote"],
): Promise<Source> {
  if (await startsWith(staged.file, "PAR1")) {
    return (await import("./parquet-source.ts")).parquetSource(staged);
  }
  const blamed = (error: unknown): unknown =>
    error instanceof GroundsealError ? aboutOriginal(error, staged) : error;
  const source = await textSource(staged, onNote).catch((error: unknown) => {
    throw blamed(error);
  });
  async function* rows(): AsyncGenerator<SourceRow> {
    try {
      yield* source.rows();
    } catch (error) {
      throw blamed(error);
    }
  }
  return { ...source, rows };
}

async function textSource(
  { file: copy, path, encoding }: StagedFile,
  onNote: ReadOptions["onNote"],
): Promise<Source> {
  const file = await openTextFile(copy, {
    encoding,
    onNote: (note) => onNote?.({ ...note, path }),
  });
  if (isQueryExport(file)) return queryExportSource(file, path);
  if (!isJson(file)) return csvSource(file, path);
  return { path, header: new Map(), format: "json", rows: () => jsonRows(file) };
}

async function* jsonRows(file: TextFile): AsyncGenerator<SourceRow> {
  let row = 1;
  try {
    for await (const records of readJsonRecords(file)) {
      for (const { text } of records) {
        const record = parseDocument(text);
        yield { place: { row: row++ }, fields: record.kind === "mapping" ? record.entries : [] };
      }
    }
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    throw unusable({ path: file.path, message: `row ${row}: ${error.message}` });
  }
}

async function csvSource(file: TextFile, path: string): Promise<Source> {
  const { cells = [], line } = (await findTableLayout(file, []))?.header ?? {};
  const headings = cells.map((heading) => heading.trim());
  const names = headings.map((heading) => heading.replace(IN_UTC, ""));
  const header: Source["header"] = new Map();
  for (const [at, name] of names.entries()) {
    if (header.has(name)) throw unusable({ path, line, message: `two columns are named ${name}` });
    if (IN_LOCAL_TIME.test(name)) {
      const message = `${name} names no time zone. Set the portal's display time to UTC, and export again`;
      throw unusable({ path, line, message });
    }
    if (name !== "") header.set(name, name === headings[at] ? undefined : "datetime");
  }

  async function* rows(): AsyncGenerator<SourceRow> {
    for await (const entry of readTable(file, [])) {
      const place = { line: entry.line };
      if (entry.kind === "problem") throw unusable({ path, ...place, message: entry.message });
      if (entry.kind === "blank") continue;
      const fields = entry.cells.values
        .map((value, at): [string, Value] => [names[at] ?? "", value])
        .filter(([, value]) => textOf(value) !== "");
      if (fields.some(([name]) => name === "")) {
        throw unusable({ path, ...place, message: "a value stands in a column with no name" });
      }
      yield { place, fields };
    }
  }
  const isPortal = headings.some((heading) => IN_UTC.test(heading));
  return { path, header, format: isPortal ? "portal-csv" : "csv", rows };
}
