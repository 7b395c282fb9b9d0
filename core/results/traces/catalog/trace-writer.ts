import type { Span, Trace, ToolSpan } from "../../../../schemas/trace.ts";
import { truncate } from "../../../base/values.ts";
import { contentKey, parseJson } from "../../../base/data.ts";
import { openedResult } from "../opened-result.ts";
import type { Catalog } from "./catalog-file.ts";

const ERROR_LENGTH = 500;

export interface Origin {
  id: string;
  source?: string;
  file?: string;
  /** False for a saved answer, which says nothing of how it was reached. */
  isRecorded: boolean;
}

/** Adds a trace as a run of no dataset, and returns its key. */
export type TraceWriter = (trace: Trace, origin: Origin) => number;

type Json = ToolSpan["input"];

/** 64 bits tell calls apart, and keep the indexes small. */
const HASH_DIGITS = 16;
/** Many logs have no field for an error, and return it as the result. */
const ERROR_TEXT = /^\s*error:/i;

interface ToolFacts {
  arguments: string;
  queryHash: string;
  resultHash: string | undefined;
  rowCount: number | undefined;
  error: string | undefined;
}

export function traceWriter(catalog: Catalog): TraceWriter {
  const addRun = inserter(catalog, "runs");
  const addGrade = inserter(catalog, "grades");
  const addSpan = spanWriter(catalog);
  return (trace, { id, source, file, isRecorded }) => {
    const scores = Object.entries(trace.scores ?? {});
    const isPassed = scores.every(([, score]) => score >= 1);
    const verdict = scores.length === 0 ? undefined : isPassed ? "passed" : "failed";
    const run = addRun({
      id,
      name: trace.name,
      variant: trace.variant,
      case_id: trace.caseId,
      round: trace.round,
      outcome: trace.outcome,
      verdict,
      current: Number(trace.outcome !== "harness-fault"),
      held_back: 0,
      recorded: Number(isRecorded),
      cost_usd: trace.costUsd,
      seconds: trace.seconds,
      source,
      file,
      place: source && trace.place,
    });
    for (const [criterion, score] of scores) {
      const outcome = score >= 1 ? "pass" : "fail";
      addGrade({ run, criterion, graded_by: "harness", outcome, score, verdict });
    }
    const seen = new Map<string, number>();
    trace.spans.forEach((_, span) => addSpan(run, span, trace.spans, seen));
    return run;
  };
}

/** `seen` counts the run's calls so far, by their query and result. */
type SpanWriter = (run: number, span: number, all: Span[], seen: Map<string, number>) => void;

function spanWriter(catalog: Catalog): SpanWriter {
  const addSpan = inserter(catalog, "spans");
  const addModelCall = inserter(catalog, "model_calls");
  const addToolCall = inserter(catalog, "tool_calls");
  return (run, span, all, seen) => {
    const logged = all[span];
    if (!logged) return;
    const { kind, name, place, parent, seconds, startedAt: started_at, loggedId } = logged;
    const facts = logged.kind === "tool" ? toolFacts(logged) : undefined;
    const failure = facts?.error ?? logged.error;
    const error = failure && truncate(failure, ERROR_LENGTH);
    const where = { run, span, parent, place, logged_id: loggedId };
    const row = { ...where, kind, name, started_at, seconds, error };
    addSpan(row);
    if (logged.kind === "model") {
      const { inputTokens: input_tokens, outputTokens: output_tokens, costUsd: cost_usd } = logged;
      addModelCall({ ...row, model: name, input_tokens, output_tokens, cost_usd });
    }
    if (!facts) return;
    const exchange = facts.resultHash && facts.queryHash + facts.resultHash;
    if (exchange) seen.set(exchange, (seen.get(exchange) ?? 0) + 1);
    addToolCall({
      ...row,
      arguments: facts.arguments,
      query_hash: facts.queryHash,
      result_hash: facts.resultHash,
      nth: exchange && seen.get(exchange),
      row_count: facts.rowCount,
      cost_usd: shareOfCost(all, span),
    });
  };
}

/** A tool call has no price. It gets an equal share of the model call that asked for it. */
function shareOfCost(spans: readonly Span[], position: number): number | undefined {
  let [first, last] = [position, position];
  while (spans[first - 1]?.kind === "tool") first--;
  while (spans[last + 1]?.kind === "tool") last++;
  const asker = spans[first - 1];
  if (asker?.kind !== "model" || asker.costUsd === undefined) return undefined;
  return asker.costUsd / (last - first + 1);
}

/** Inserts rows by column name, and returns each one's key. What a row lacks is NULL. */
export function inserter(
  catalog: Catalog,
  table: string,
): (row: Record<string, string | number | undefined>) => number {
  const columns = columnsOf(catalog, table);
  const insert = catalog.prepare(`INSERT INTO ${table} VALUES (${columns.map(() => "?").join()})`);
  return (row) => Number(insert.run(columns.map((name) => row[name] ?? null)).lastInsertRowid);
}

export function columnsOf(catalog: Catalog, table: string): string[] {
  return catalog
    .prepare<[string], string>("SELECT name FROM pragma_table_info(?)")
    .pluck()
    .all(table);
}

function toolFacts({ name, input, result: logged, error }: ToolSpan): ToolFacts {
  const { result, isError } = openedResult(logged);
  const asked = parsed(input);
  const isErrorText = typeof result === "string" && (isError === true || ERROR_TEXT.test(result));
  const failure = error ?? (isErrorText ? result : undefined);
  return {
    arguments: JSON.stringify(asked),
    queryHash: digest([name, asked]),
    resultHash: result === undefined ? undefined : digest(result),
    rowCount: result === undefined || failure !== undefined ? undefined : rowsIn(parsed(result)),
    error: failure,
  };
}

function digest(value: Json): string {
  return contentKey("evidence", value).slice(0, HASH_DIGITS);
}

/** A list's items, a table's rows or a text's lines. Any other value is one row. */
function rowsIn(result: Json): number {
  if (result === null) return 0;
  if (Array.isArray(result)) return result.length;
  if (typeof result === "string") return result.split("\n").filter((line) => line.trim()).length;
  if (typeof result !== "object") return 1;
  return Array.isArray(result.rows) ? result.rows.length : Math.min(1, Object.keys(result).length);
}

/** Logs often hold JSON inside a string. It stays there if parsing might round a long id. */
function parsed(value: Json): Json {
  if (typeof value !== "string" || !/^\s*[{[]/.test(value)) return value;
  if (/[:,[]\s*-?\d{16}/.test(value)) return value;
  return (parseJson(value) as Json | undefined) ?? value;
}
