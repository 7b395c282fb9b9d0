import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { openDatabase } from "../../../core/environments/duckdb/database.ts";
import { readDatetime } from "../../../core/environments/kusto/load/datetimes.ts";
import { oneTable } from "./load-site.ts";

test("JSON Lines get their types from all rows, and names and values stay as they are", async () => {
  const awkward = ' a,"b"\r\n.drop table T // \\ é😀\n';
  const { load, run, types } = await oneTable(
    "e.ndjson.gz",
    gzipSync(
      `{"@timestamp":"2024-03-01T12:00:00.1234567+02:00","id":9007199254740993,"n":1,"mixed":1,"o":{"a":[1]},"x'] <|":${JSON.stringify(awkward)}}
{"n":1.5,"mixed":"007","o":"text","ok":true}
{}`,
    ),
  );
  await load();
  expect(types("T")).toEqual({
    _timestamp: "datetime",
    id: "long",
    n: "real",
    mixed: "string",
    o: "dynamic",
    "x__ __": "string",
    ok: "bool",
  });
  expect(run("T | extend id = tostring(id)").map(Object.values)).toEqual([
    ["2024-03-01T10:00:00.1234567Z", "9007199254740993", 1, "1", { a: [1] }, awkward, null],
    [null, "", 1.5, "007", "text", "", true],
    [null, "", null, "", null, "", null],
  ]);
});

const EXPORT = {
  tables: [
    {
      name: "PrimaryResult",
      columns: Object.entries({
        TimeGenerated: "datetime",
        ResultType: "string",
        EventID: "int",
        Device: "dynamic",
        Took: "timespan",
        Unset: "real",
      }).map(([name, type]) => ({ name, type })),
      rows: [["2024-03-01T10:00:00.5Z", "50126", 4625, '{"os":"Linux"}', "1.02:03:04", null]],
    },
  ],
};

test("a reply of the Log Analytics API keeps its column types", async () => {
  const { load, run, types } = await oneTable("e.json", JSON.stringify(EXPORT, null, 2));
  await load();
  expect(Object.entries(types("T"))).toEqual(EXPORT.tables[0].columns.map(Object.values));
  expect(run("T").map(Object.values)).toEqual([
    ["2024-03-01T10:00:00.5Z", "50126", 4625, { os: "Linux" }, "1.02:03:04", null],
  ]);
});

test("the portal's CSV has its datetimes and dynamic values back, and `columns` overrides", async () => {
  const csv = `\ufeff"TimeGenerated [UTC]",ResultType,Port,Risk,Device\r\n"2/3/2025, 12:19:25.391\u202fAM",0,443,1E-05,"{""os"":""Linux""}"\r\n`;
  const columns = { ResultType: "string", Absent: "long" };
  const { load, run } = await oneTable("query_data.csv", csv, { columns });
  await load();
  expect(run("T")).toEqual([
    {
      TimeGenerated: "2025-02-03T00:19:25.391Z",
      ResultType: "0",
      Port: 443,
      Risk: 0.00001,
      Device: { os: "Linux" },
      Absent: null,
    },
  ]);
});

test.each([
  ["a later row", "\n25/03/2025 09:00", {}],
  ["`dates`", "", { dates: "day-first" }],
])("%s settles the order of day and month", async (_, more, settings) => {
  const { load, run } = await oneTable("e.csv", `At [UTC]\n02/03/2025 09:00${more}\n`, settings);
  await load();
  expect(run("T")[0]).toEqual({ At: "2025-03-02T09:00:00Z" });
});

test("Parquet keeps its types", async () => {
  const { load, run, types, root } = await oneTable("e.parquet", "");
  const file = join(root, "datasets/soc/default/evidence/e.parquet");
  const duck = await openDatabase({});
  await duck.connection.run(
    `COPY (SELECT TIMESTAMPTZ '2024-03-01 10:00:00.25+01' AS t, 7 AS i, 1.10::DECIMAL(9, 2) AS d, {'a': [1]} AS o, '12' AS s, NULL::BOOLEAN AS b) TO '${file}'`,
  );
  duck.close();
  expect(await readFile(file, "latin1")).toMatch(/^PAR1/);
  await load();
  expect(Object.values(types("T"))).toEqual([
    "datetime",
    "int",
    "decimal",
    "dynamic",
    "string",
    "bool",
  ]);
  expect(run("T")).toEqual([
    { t: "2024-03-01T09:00:00.25Z", i: 7, d: "1.1", o: { a: [1] }, s: "12", b: null },
  ]);
});

test.each([
  [
    "e.csv",
    "n\n1\nmany\n",
    { columns: { n: "long" } },
    'e.csv:3: n holds "many", which is no long',
  ],
  [
    "e.csv",
    "At [UTC]\n02/03/2025 09:00\n",
    {},
    'e.csv:2: At holds "02/03/2025 09:00", in which the day could be the month',
  ],
  ["e.csv", "At [Local Time],a\n1,2\n", {}, "e.csv:1: At [Local Time] names no time zone"],
  ["e.jsonl", '{"a":1}\n{"a":\n', {}, "e.jsonl:2: is not JSON"],
  ["e.jsonl", '{"@a":1,"_a":2}', {}, "two fields would be the column _a"],
  [
    "e.jsonl",
    '{"a":1}',
    { time: "When" },
    "`time` names When, which is none of its datetime columns",
  ],
  [
    "e.json",
    JSON.stringify({ ...EXPORT, error: { code: "PartialError" } }),
    {},
    "e.json: is a partial result",
  ],
])("bad input is refused before anything is sent: %#", async (name, content, settings, message) => {
  const { load, kusto } = await oneTable(name, content, settings);
  await expect(load()).rejects.toThrow(message);
  expect(kusto.requests).toEqual([]);
});

test("a value that the service would cut short is refused", async () => {
  const { load } = await oneTable("e.jsonl", JSON.stringify({ a: "x".repeat(2 ** 20 + 1) }));
  await expect(load()).rejects.toThrow(/row 1: a holds .* over 1 MiB/);
});

test.each([
  ["1709287200", "2024-03-01T10:00:00.0000000Z"],
  ["1709287200123", "2024-03-01T10:00:00.1230000Z"],
  ["1709287200123456789", "2024-03-01T10:00:00.1234567Z"],
  ["2024-03-01 10:00:00-05", "2024-03-01T15:00:00.0000000Z"],
  ["3/1/2024, 12:00:00 PM", "2024-03-01T12:00:00.0000000Z"],
  ["2024-02-30T00:00:00Z", undefined],
  ["yesterday", undefined],
])("the time %s is %s", (text, expected) => {
  expect(readDatetime(text, "month-first")).toBe(expected);
});
