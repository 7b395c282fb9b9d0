import type { QueryResult } from "../../../schemas/query.ts";
import type { ToolCall } from "../../../schemas/transcript.ts";
import { unique } from "../../base/system/collections.ts";
import { isObject } from "../../base/system/json.ts";

type Json = ToolCall["input"];
type Row = QueryResult["rows"][number];

/** A tool's result as a table: a row for each record of a list, or for each line of a text. */
export function tableOf(result: Json, maxRows: number): QueryResult {
  const all = rowsOf(typeof result === "string" ? parsed(result) : result);
  const rows = all.slice(0, maxRows);
  const names = unique(rows.flatMap((row) => Object.keys(row)));
  return {
    columns: names.map((name) => ({ name, type: "JSON" })),
    rows: rows.map((row) => Object.fromEntries(names.map((name) => [name, row[name] ?? null]))),
    truncated: all.length > maxRows,
  };
}

function rowsOf(value: Json): Row[] {
  if (typeof value === "string")
    return value.split(/\r?\n/).flatMap((text) => (text ? { text } : []));
  if (Array.isArray(value)) return value.map((item) => (isObject(item) ? item : { value: item }));
  if (!isObject(value)) return [{ value }];
  const [only, ...others] = Object.values(value);
  return Array.isArray(only) && others.length === 0 ? rowsOf(only) : [value];
}

function parsed(text: string): Json {
  if (!/^\s*[{[]/.test(text)) return text;
  // Parsing would round a long id.
  const exact = text.replace(/"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
  );
  try {
    return JSON.parse(exact) as Json;
  } catch {
    return text;
  }
}
