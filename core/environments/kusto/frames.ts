import { z } from "zod";
import type { QueryResult } from "../../../schemas/query.ts";
import { partialFailure, type Failure } from "./failures.ts";
import { jsonIn } from "./json.ts";

export type KustoTable = Pick<QueryResult, "columns" | "rows">;
export type Row = KustoTable["rows"][number];
type Cell = Row[string];

export interface Reading {
  tables: KustoTable[];
  failures: Failure[];
}

const Errors = z.object({
  OneApiErrors: z.array(z.unknown()).nullish(),
  Exceptions: z.array(z.unknown()).nullish(),
});

const Column = z.object({
  ColumnName: z.string(),
  ColumnType: z.string().optional(),
  DataType: z.string().optional(),
});

/** All seven kinds of frame in one shape, which a table of version 1 has too. */
const Frame = Errors.extend({
  TableId: z.number().optional(),
  TableKind: z.string().optional(),
  TableFragmentType: z.string().optional(),
  Columns: z.array(Column).optional(),
  Rows: z.array(z.unknown()).optional(),
  RowCount: z.number().optional(),
  FrameType: z.string().optional(),
  HasErrors: z.boolean().optional(),
  Cancelled: z.boolean().optional(),
});
type Frame = z.infer<typeof Frame>;

const CommandReply = Errors.extend({ Tables: z.array(Frame) });

/** In the table of a query's status, 1 is critical, 2 an error and 3 a warning. */
const ERROR_LEVEL = 2;

/** The reply of `/v2/rest/query`, progressive or not. */
export function readFrames(body: string): Reading {
  const { data: frames } = z.array(Frame).safeParse(jsonIn(body));
  if (!frames) return unreadable(body);
  const assembled = assemble(frames);
  const ofKind = (kind: string): Frame[] =>
    assembled.filter(({ TableKind = "PrimaryResult" }) => TableKind === kind);
  const reported = [...frames, ...assembled.flatMap(errorRows)].flatMap(failuresIn);
  // The status table repeats them without their codes, but at times it alone has them.
  const failures =
    reported.length > 0 ? reported : ofKind("QueryCompletionInformation").flatMap(statusFailures);
  const flaw = flawOf(frames, assembled, failures);
  return {
    tables: ofKind("PrimaryResult").map(tableOf),
    failures: flaw === undefined ? failures : [...failures, { kind: "outage", message: flaw }],
  };
}

/** The reply of `/v1/rest/mgmt`. */
export function readTables(body: string): Reading {
  const { data } = CommandReply.safeParse(jsonIn(body));
  if (!data) return unreadable(body);
  return {
    tables: data.Tables.map(tableOf),
    failures: [data, ...data.Tables.flatMap(errorRows)].flatMap(failuresIn),
  };
}

function unreadable(body: string): Reading {
  const message = `Its reply is ${body.trim() === "" ? "empty" : "cut off, or is not Kusto's"}.`;
  return { tables: [], failures: [{ kind: "outage", message }] };
}

/** One frame for each table, with its fragments and its final count applied. */
function assemble(frames: Frame[]): Frame[] {
  const tables: (Frame & { Rows: unknown[] })[] = [];
  for (const frame of frames) {
    const { Columns, Rows = [], TableId, TableFragmentType, RowCount } = frame;
    if (Columns) {
      tables.push({ ...frame, Rows });
      continue;
    }
    const table = tables.findLast((earlier) => earlier.TableId === TableId);
    if (!table) continue;
    if (TableFragmentType === "DataReplace") table.Rows = table.Rows.filter(isErrorRow);
    for (const row of Rows) table.Rows.push(row);
    table.RowCount = RowCount ?? table.RowCount;
  }
  return tables;
}

/** Why a reply cannot be taken as whole, beyond the failures that it reports. */
function flawOf(frames: Frame[], tables: Frame[], failures: Failure[]): string | undefined {
  const last = frames.at(-1);
  const isComplete = last?.FrameType === "DataSetCompletion" || last?.HasErrors !== undefined;
  if (!last || !isComplete) return "Its reply ended before the last frame.";
  if (failures.length > 0) return undefined;
  if (last.Cancelled) return "It cancelled the query.";
  if (last.HasErrors) return "It reported errors, and named none.";
  const isShort = ({ RowCount = 0, Rows = [], Columns = [] }: Frame): boolean =>
    Rows.length < RowCount ||
    Rows.some((row) => !Array.isArray(row) || row.length !== Columns.length);
  return tables.some(isShort) ? "Its reply lacks rows or cells that it announced." : undefined;
}

/** A failure part way through a table takes the place of a row. */
function isErrorRow(row: unknown): boolean {
  return !Array.isArray(row);
}

function errorRows({ Rows = [] }: Frame): z.infer<typeof Errors>[] {
  return Rows.filter(isErrorRow).flatMap((row) => Errors.safeParse(row).data ?? []);
}

function failuresIn({ OneApiErrors, Exceptions }: z.infer<typeof Errors>): Failure[] {
  return [...(OneApiErrors ?? []), ...(Exceptions ?? [])].map(partialFailure);
}

function statusFailures(status: Frame): Failure[] {
  const isError = ({ Level, LevelName }: Row): boolean =>
    typeof Level === "number" ? Level <= ERROR_LEVEL : LevelName === "Error";
  return tableOf(status)
    .rows.filter(isError)
    .map(({ StatusCodeName, Payload }) => {
      const words = [StatusCodeName, Payload].filter((cell) => typeof cell === "string");
      return partialFailure(words.join(" "));
    });
}

function tableOf({ Columns = [], Rows = [] }: Frame): KustoTable {
  const columns = Columns.map(({ ColumnName, ColumnType, DataType = "" }) => ({
    name: ColumnName,
    type: ColumnType ?? DataType.toLowerCase(),
  }));
  const rows = Rows.filter((row): row is Cell[] => Array.isArray(row)).map((cells) =>
    Object.fromEntries(columns.map(({ name, type }, at) => [name, valueOf(cells[at], type)])),
  );
  return { columns, rows };
}

function valueOf(cell: Cell | undefined, type: string): Cell {
  if (type === "bool" && typeof cell === "number") return cell !== 0;
  // A large real looks like a long. NaN and the infinities, which JSON lacks, stay text.
  if (type === "real" && typeof cell === "string" && /^-?\d/.test(cell)) return Number(cell);
  return cell ?? null;
}
