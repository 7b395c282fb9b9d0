// The bodies of replies, as "Query V2 HTTP response" and "Query/management HTTP response" give them.
import type { ServiceError } from "./errors.ts";
import { CLR_TYPES, type Row, type Table, tableOf, toWire } from "./values.ts";

export const rowJson = ({ columns }: Table, row: Row) =>
  `[${row.map((value, at) => toWire(value, columns[at].type)).join()}]`;

const rowsJson = (table: Table) => table.rows.map((row) => rowJson(table, row));
const withRows = (fields: object, rows: string[]) =>
  `${JSON.stringify(fields).slice(0, -1)},"Rows":[${rows.join()}]}`;

const heading = (TableId: number, TableKind: string, TableName: string, { columns }: Table) => ({
  TableId,
  TableKind,
  TableName,
  Columns: columns.map(({ name, type }) => ({ ColumnName: name, ColumnType: type })),
});

function dataTable(id: number, kind: string, name: string, table: Table, extraRows: string[] = []) {
  return withRows({ FrameType: "DataTable", ...heading(id, kind, name, table) }, [
    ...rowsJson(table),
    ...extraRows,
  ]);
}

/** An early fragment is replaced by a later one, as happens to a running aggregate. */
function progressive(TableId: number, table: Table, errors?: object) {
  const rows = rowsJson(table);
  const half = Math.ceil(rows.length / 2);
  const fragment = (TableFragmentType: string, part: string[]) =>
    withRows(
      { FrameType: "TableFragment", TableId, FieldCount: table.columns.length, TableFragmentType },
      part,
    );
  return [
    JSON.stringify({
      FrameType: "TableHeader",
      ...heading(TableId, "PrimaryResult", "PrimaryResult", table),
    }),
    fragment("DataAppend", rows.slice(-1)),
    JSON.stringify({ FrameType: "TableProgress", TableId, TableProgress: 50 }),
    fragment("DataReplace", rows.slice(0, half)),
    fragment("DataAppend", rows.slice(half)),
    JSON.stringify({ FrameType: "TableCompletion", TableId, RowCount: rows.length, ...errors }),
  ];
}

export function v2Body(tables: Table[], IsProgressive: boolean, failure?: ServiceError) {
  const errors = failure && { OneApiErrors: [failure.body] };
  const results = tables.flatMap((table, at) => {
    const own = at === tables.length - 1 ? errors : undefined;
    if (IsProgressive) return progressive(at + 1, table, own);
    return dataTable(
      at + 1,
      "PrimaryResult",
      "PrimaryResult",
      table,
      own ? [JSON.stringify(own)] : [],
    );
  });
  const properties = tableOf("TableId:int, Key:string, Value:dynamic", [
    [1n, "Visualization", "{}"],
  ]);
  const completion = tableOf(
    "Level:int, LevelName:string, StatusCode:int, StatusCodeName:string, EventTypeName:string, Payload:string",
    [
      failure
        ? [
            2n,
            "Error",
            -2133196797n,
            failure.message,
            "QueryInfo",
            JSON.stringify({ Count: 1, Text: failure.message }),
          ]
        : [
            4n,
            "Info",
            0n,
            "S_OK (0)",
            "QueryInfo",
            '{"Count":1,"Text":"Query completed successfully"}',
          ],
    ],
  );
  const frames = [
    JSON.stringify({ FrameType: "DataSetHeader", IsProgressive, Version: "v2.0" }),
    dataTable(0, "QueryProperties", "@ExtendedProperties", properties),
    ...results,
    dataTable(
      tables.length + 1,
      "QueryCompletionInformation",
      "QueryCompletionInformation",
      completion,
    ),
    JSON.stringify({
      FrameType: "DataSetCompletion",
      HasErrors: !!failure,
      Cancelled: false,
      ...errors,
    }),
  ];
  return `[${frames.join("\n,")}]`;
}

export function v1Body(table: Table, failure?: ServiceError) {
  const Columns = table.columns.map(({ name, type }) => ({
    ColumnName: name,
    DataType: CLR_TYPES[type],
    ColumnType: type,
  }));
  const exceptions = failure ? [JSON.stringify({ Exceptions: [failure.message] })] : [];
  const first = withRows({ TableName: "Table_0", Columns }, [...rowsJson(table), ...exceptions]);
  return `{"Tables":[${first}]${failure ? `,"Exceptions":${JSON.stringify([failure.message])}` : ""}}`;
}
