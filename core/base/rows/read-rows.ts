import { extname } from "node:path";
import { readJson, readJsonLines } from "./read-json.ts";
import { readTable } from "./read-table.ts";
import type { Entry, Row } from "./cells.ts";
import { openTextFile, type ReadOptions, type TextFile } from "./text-file.ts";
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

/**
 * Streams the rows of a CSV, TSV, JSON, JSON Lines or YAML file, and the problems between them.
 * `columns` are the names that the caller will look up: they show where the header, or the list
 * of rows, is. None of them has to be there.
 */
export async function* readRows(
  path: string,
  { columns, ...options }: ReadOptions & { columns: readonly string[] },
): AsyncGenerator<Entry> {
  yield* await rowsOf(await openTextFile(path, options), columns);
}

/** The same, of a file that is already open. */
export async function rowsOf(
  file: TextFile,
  columns: readonly string[],
): Promise<AsyncIterable<Entry>> {
  const read = await READERS[formatOf(file)]();
  return read(file, columns);
}

/** Every row as a value. What `parse` throws is a problem of that row. */
export async function parseRows<Parsed>(
  path: string,
  options: ReadOptions & { columns: readonly string[] },
  parse: (row: Row) => Parsed,
): Promise<{ parsed: Parsed[]; problems: Problem[] }> {
  const parsed: Parsed[] = [];
  const problems: Problem[] = [];
  for await (const entry of readRows(path, options)) {
    const { line } = entry;
    if (entry.kind === "problem") problems.push({ path, line, message: entry.message });
    try {
      if (entry.kind === "row") parsed.push(parse(entry));
    } catch (error) {
      problems.push({ path, line, message: messageOf(error) });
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
