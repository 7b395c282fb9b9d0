import { extname } from "node:path";
import { readJson, readJsonLines } from "./read-json.ts";
import { readTable } from "./read-table.ts";
import type { Entry, Row, RowFile } from "./cells.ts";
import {
  BY_FLAG,
  openTextFile,
  PARQUET_MARK,
  readStart,
  ZIP_MARK,
  type ReadOptions,
  type RowOptions,
  type TextFile,
} from "./text-file.ts";
import type { Problem } from "../../../schemas/error.ts";
import { messageOf } from "../errors.ts";

export type { Entry, Row } from "./cells.ts";

type Reader = (file: TextFile, columns: readonly string[]) => AsyncIterable<Entry>;

const READERS = {
  table: () => readTable,
  json: () => readJson,
  jsonLines: () => readJsonLines,
  yaml: async () => (await import("./read-yaml.ts")).readYaml,
} satisfies Record<string, () => Reader | Promise<Reader>>;

/** Opens a CSV, TSV, JSON, JSON Lines, YAML, Parquet or xlsx file. */
export async function openRows(path: string, options: RowOptions = {}): Promise<RowFile> {
  const start = (await readStart(path)).toString("latin1");
  if (start.startsWith(ZIP_MARK)) {
    return (await import("./workbook.ts")).openWorkbook(path, options);
  }
  if (options.sheet !== undefined) {
    options.onNote?.({ path, message: "it is no workbook, so --sheet does not apply to it." });
  }
  if (start.startsWith(PARQUET_MARK)) {
    const { readParquet } = await import("./read-parquet.ts");
    return { place: path, rows: (columns) => readParquet(path, columns) };
  }
  const file = await openTextFile(path, options, options.hasFlags === false ? "" : BY_FLAG);
  const read = await READERS[formatOf(file)]();
  return { place: path, rows: (columns) => read(file, columns) };
}

/** The rows of a file that is read once. */
export async function* readRows(
  path: string,
  { columns, ...options }: RowOptions & { columns: readonly string[] },
): AsyncGenerator<Entry> {
  yield* (await openRows(path, options)).rows(columns);
}

/** Every row as a value. What `parse` throws is a problem of that row. */
export async function parseRows<Parsed>(
  path: string,
  options: ReadOptions & { columns: readonly string[] },
  parse: (row: Row) => Parsed,
): Promise<{ parsed: Parsed[]; problems: Problem[] }> {
  const parsed: Parsed[] = [];
  const problems: Problem[] = [];
  const file = await openRows(path, options);
  for await (const entry of file.rows(options.columns)) {
    const { line } = entry;
    if (entry.kind === "problem") problems.push({ path: file.place, line, message: entry.message });
    try {
      if (entry.kind === "row") parsed.push(parse(entry));
    } catch (error) {
      problems.push({ path: file.place, line, message: messageOf(error) });
    }
  }
  return { parsed, problems };
}

/** What a file holds counts for more than what it is called. */
function formatOf({ path, head }: TextFile): keyof typeof READERS {
  const extension = extname(path).toLowerCase();
  if (/^\.ya?ml$/.test(extension)) return "yaml";

  const lines = head.split("\n", 200).filter((line) => /^\s*(?!#|\/\/)\S/.test(line));
  const [first = "", second = ""] = lines.map((line) => line.trim());
  const isNamedJsonLines = /^\.(jsonl|ndjson)$/.test(extension);
  const opensList = /^\[\s*($|[{\]])/.test(first);
  if (/^\{.*\},?$/s.test(first) && second !== "") return "jsonLines";
  if (isNamedJsonLines && !opensList && first !== "{" && second.startsWith("{")) return "jsonLines";
  if (opensList || /^\{\s*($|["}])/.test(first)) return "json";
  if (/^(---$|- [\w"' ]+:( |$))/.test(first)) return "yaml";
  if (/^\w+:$/.test(first) && second.startsWith("- ")) return "yaml";
  if (extension === ".json" && /^([[{]|\/\*)/.test(first)) return "json";
  return isNamedJsonLines && first.startsWith("{") ? "jsonLines" : "table";
}
