import type { QueryResult } from "../../../schemas/query.ts";
import type { Step, ToolCall } from "../../../schemas/transcript.ts";
import { isObject } from "../../base/data.ts";
import { searchable } from "./mentions.ts";

type Json = ToolCall["input"];

/** A call that succeeded. Its texts are `searchable`, with a line for each value. */
export interface ToolResult {
  /** The call's arguments. */
  asked: string;
  /** What the run had given by then to tools that write. */
  written: string;
  result: Json;
  rows: string[];
  /** If the gateway recorded it as a query. */
  query?: RecordedQuery;
}

export interface RecordedQuery {
  text: string;
  result: QueryResult;
  rows: string[];
  seconds: number;
}

/** The criteria of a case all read the same steps. */
const read = new WeakMap<readonly Step[], ToolResult[]>();

export function toolResults(steps: readonly Step[]): ToolResult[] {
  const known = read.get(steps);
  if (known) return known;
  let written = "";
  const results = steps.flatMap((step) => {
    if (step.kind !== "tool") return [];
    const asked = searchable(valuesIn(unwrapped(step.input)));
    if (step.writes) written += `\n${asked}`;
    if (step.error !== undefined || step.result === undefined) return [];
    const result = unwrapped(step.result);
    if (isObject(result) && (result.error || result.isError === true)) return [];
    if (step.tool === "describe" && isObject(result) && "dialect" in result) return [];
    const rows = rowsOf(result);
    return { asked, written, result, rows, query: asQuery(step, rows) };
  });
  read.set(steps, results);
  return results;
}

function asQuery(
  { tool, input, result, seconds }: ToolCall,
  rows: string[],
): RecordedQuery | undefined {
  if (tool !== "query" || !isObject(input) || typeof input.query !== "string") return undefined;
  const isListed = (list: unknown): boolean => Array.isArray(list) && list.every(isObject);
  if (!isObject(result) || !isListed(result.columns) || !isListed(result.rows)) return undefined;
  return { text: input.query, result: result as QueryResult, rows, seconds };
}

export function rowsOf(result: Json): string[] {
  return recordsIn(result).map((record) => searchable(valuesIn(record)));
}

/** A table's rows, a list's items or a text's lines. Column names are no part of them. */
export function recordsIn(result: Json): Json[] {
  if (Array.isArray(result)) return result;
  if (typeof result === "string") return result.split("\n").filter((line) => line.trim() !== "");
  if (!isObject(result)) return [result];
  if (Array.isArray(result.rows)) return result.rows;
  const lists = Object.values(result).filter((member) => Array.isArray(member));
  if (lists.length === 0 || !lists.flat().every(isObject)) return [result];
  const beside = Object.values(result).filter((member) => !Array.isArray(member));
  return lists.flat().length === 0 ? [] : [...lists.flat(), beside];
}

export function valuesIn(value: Json): string[] {
  const values: string[] = [];
  function collect(member: Json): void {
    if (typeof member !== "object") values.push(String(member));
    else if (member !== null) Object.values(member).forEach(collect);
  }
  collect(value);
  return values;
}

/** Traces often hold arguments and results as JSON inside a string. */
function unwrapped(value: Json): Json {
  if (typeof value !== "string" || !/^\s*[{[]/.test(value)) return value;
  try {
    return JSON.parse(value.replace(/"(?:[^"\\]|\\.)*"|-?[\d.]{16,}/g, quoted)) as Json;
  } catch {
    return value;
  }
}

/** Parsing would round a long id. */
function quoted(token: string): string {
  return token.startsWith('"') ? token : `"${token}"`;
}
