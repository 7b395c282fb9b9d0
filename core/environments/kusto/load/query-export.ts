// A saved reply of the Log Analytics query API, or of Kusto's own, which capitalises the same names.
import { stat } from "node:fs/promises";
import { KustoType } from "../../../../schemas/kusto-load.ts";
import { JsonError } from "../../../base/rows/json-cursor.ts";
import { readChunks, type TextFile } from "../../../base/rows/text-file.ts";
import { textOf, type Value } from "../../../base/rows/value.ts";
import { unusable } from "../../engine/unusable.ts";
import { parseDocument } from "./documents.ts";
import type { Source, SourceRow } from "./source.ts";

/** It is read whole. The API itself returns about 100 MiB at most. */
const MAX_EXPORT_MIB = 256;

export function isQueryExport({ head }: TextFile): boolean {
  return /^\s*\{.{0,4000}?"tables"\s*:\s*\[\s*\{.{0,400}?"columns"\s*:\s*\[/is.test(head);
}

export async function queryExportSource(file: TextFile, path: string): Promise<Source> {
  const refusal = (message: string): Error => unusable({ path, message });
  const reply = await readWhole(file, refusal);
  if (member(reply, "error", "exceptions")) {
    throw refusal("is a partial result, since it holds an error. Export a shorter time range");
  }
  const tables = itemsOf(member(reply, "tables"));
  // Kusto's own reply goes on with tables about the query.
  if (tables.length > 1 && !member(tables[0], "tablename")) {
    throw refusal(`holds ${tables.length} tables. Export one to a file`);
  }
  const header: Source["header"] = new Map();
  for (const column of itemsOf(member(tables[0], "columns"))) {
    const name = textIn(member(column, "name", "columnname"));
    const stated = textIn(member(column, "type", "columntype"));
    const { data: type } = KustoType.safeParse(stated);
    if (stated && !type) throw refusal(`gives ${name} the unknown type ${stated}`);
    if (header.has(name)) throw refusal(`has two columns named ${name}`);
    header.set(name, type);
  }
  const names = [...header.keys()];
  function* rows(): Generator<SourceRow> {
    for (const [index, row] of itemsOf(member(tables[0], "rows")).entries()) {
      const values = itemsOf(row);
      if (values.length !== names.length) {
        throw refusal(`row ${index + 1} has ${values.length} values for ${names.length} columns`);
      }
      yield {
        place: { row: index + 1 },
        fields: values.map((value, at) => [names[at] ?? "", value]),
      };
    }
  }
  return { path, header, format: "json", rows };
}

async function readWhole(file: TextFile, refusal: (message: string) => Error): Promise<Value> {
  if ((await stat(file.path)).size > MAX_EXPORT_MIB * 2 ** 20) {
    throw refusal(`is an export of over ${MAX_EXPORT_MIB} MiB. Split it by time`);
  }
  let text = "";
  for await (const chunk of readChunks(file)) text += chunk;
  try {
    return parseDocument(text);
  } catch (error) {
    throw error instanceof JsonError ? refusal(`is not JSON: ${error.message}`) : error;
  }
}

function member(value: Value | undefined, ...names: string[]): Value | undefined {
  if (value?.kind !== "mapping") return undefined;
  const found = [...value.entries].find(([name]) => names.includes(name.toLowerCase()))?.[1];
  return found?.kind === "literal" && found.text === "null" ? undefined : found;
}

function itemsOf(value: Value | undefined): Value[] {
  return value?.kind === "list" ? value.items : [];
}

function textIn(value: Value | undefined): string {
  return value ? textOf(value) : "";
}
