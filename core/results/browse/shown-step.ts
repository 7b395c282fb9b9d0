import type { Excerpt, ShownStep, ShownTable } from "../../../schemas/console/runs.ts";
import { QueryResult } from "../../../schemas/query.ts";
import type { Step, ToolCall } from "../../../schemas/transcript.ts";
import { truncate } from "../../base/values.ts";

const MOST_CHARACTERS = 8000;
const MOST_NOTES = 20;
const MOST_ROWS = 25;
const MOST_COLUMNS = 30;
const MOST_IN_A_CELL = 400;

type Json = ToolCall["input"];

export function excerptOf(text: string, most = MOST_CHARACTERS): Excerpt {
  return { text: text.slice(0, most), omitted: Math.max(0, text.length - most) };
}

/** A step of bounded size, however much the agent sent or was sent. */
export function shownStep(step: Step): ShownStep {
  const error = step.error && truncate(step.error, MOST_CHARACTERS);
  if (step.kind === "model") {
    return { ...step, error, text: step.text ? excerptOf(step.text) : undefined };
  }
  const { result, ...call } = step;
  const sent = step.sent && truncate(step.sent, MOST_CHARACTERS);
  const notes = step.notes?.slice(0, MOST_NOTES);
  const shown = { ...call, error, sent, notes, input: excerptOf(argumentsOf(step.input)) };
  const rows = QueryResult.safeParse(result).data;
  if (rows) return { ...shown, table: tableOf(rows) };
  return result === undefined ? shown : { ...shown, result: excerptOf(textOf(result, 2)) };
}

/** A query or an answer reads best without the JSON around it. */
function argumentsOf(input: Json): string {
  if (typeof input !== "object" || input === null) return textOf(input);
  const [first, ...others] = Object.entries(input);
  if (!first) return "";
  const isBare = others.length === 0 && ["query", "answer"].includes(first[0]);
  return textOf(isBare ? first[1] : input, 2);
}

function tableOf({ columns, rows, truncated }: QueryResult): ShownTable {
  const names = columns.slice(0, MOST_COLUMNS).map(({ name }) => name);
  const cell = (value: Json = null): string | null =>
    value === null ? null : truncate(textOf(value), MOST_IN_A_CELL);
  return {
    columns: names.map((name) => truncate(name, MOST_IN_A_CELL)),
    rows: rows.slice(0, MOST_ROWS).map((row) => names.map((name) => cell(row[name]))),
    totalRows: rows.length,
    totalColumns: columns.length,
    truncated,
  };
}

function textOf(value: Json, indent?: number): string {
  return typeof value === "string" ? value : JSON.stringify(value, undefined, indent);
}
