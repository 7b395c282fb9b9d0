import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { DuckDBInstance } from "@duckdb/node-api";
import { expect, test } from "vitest";
import { jsonLines, sharedLab } from "./evidence-workspace.ts";

const lab = sharedLab();

const EVENT = { eventTime: "2024-03-01T00:00:00Z", user: 'Zoë "}]', port: 22 };
const JSON_TEXT = JSON.stringify(EVENT);
const CSV = (separator: string) =>
  `eventTime,user,port\r\n2024-03-01T00:00:00Z,"Zoë ""}]",22\r\n`.replaceAll(",", separator);

test("evidence loads however it was saved", async () => {
  const files = {
    "evidence/marked.ndjson": `\ufeff${JSON_TEXT}\r\n\r\n`,
    "evidence/wide.json": Buffer.from(`\ufeff${JSON_TEXT}`, "utf16le"),
    "evidence/packed.jsonl.gz": gzipSync(JSON_TEXT),
    "evidence/array.json": JSON.stringify([EVENT], null, 2),
    "evidence/pretty.json": JSON.stringify(EVENT, null, 2),
    "evidence/trail.json.gz": gzipSync(JSON.stringify({ Records: [EVENT] })),
    "evidence/it's [1].csv": CSV(","),
    "evidence/semicolons.csv": `\ufeff${CSV(";")}`,
    "evidence/tabs.txt": Buffer.from(`\ufeff${CSV("\t")}`, "utf16le"),
  };
  const { rows } = await lab({ files: { ...files, "evidence/empty.ndjson": "" } });
  expect(await rows("FROM events")).toEqual(Object.keys(files).map(() => EVENT));
});

test("mixed types, nesting, keys alike but for case, late fields and long ids survive", async () => {
  const first = `{"id":9007199254740993,"level":4,"user":"a","User":"b","actor":{"id":18446744073709551615},"any":{"k":1,"K":9007199254740993},"a/b":"\\ud83d"}\n`;
  const last = `{"id":1,"level":"high","actor":{"tags":["x"]},"any":"text","late":1.5}\n`;
  const { rows } = await lab({
    files: { "evidence/a.ndjson": first + "{}\n".repeat(30_000) + last },
  });
  expect(await rows("FROM events WHERE id IS NOT NULL")).toEqual([
    {
      id: "9007199254740993",
      level: "4",
      user: "a",
      User_2: "b",
      actor: { id: "18446744073709551615", tags: null },
      any: { k: 1, K: "9007199254740993" },
      "a/b": "\ufffd",
      late: null,
    },
    {
      id: 1,
      level: "high",
      user: null,
      User_2: null,
      actor: { id: null, tags: ["x"] },
      any: "text",
      "a/b": null,
      late: 1.5,
    },
  ]);
  expect(await rows("SELECT id FROM events WHERE id = 9007199254740992")).toEqual([]);
});

test("a cell of a CSV file is a number only if it reads back as typed", async () => {
  const { rows } = await lab({
    files: { "evidence/a.csv": "code,version,size\n007,1.10,3\n8,2,\n" },
  });
  expect(await rows("FROM events")).toEqual([
    { code: "007", version: "1.10", size: 3 },
    { code: "8", version: "2", size: null },
  ]);
});

test("a header with no rows is an empty table, whose time compares with the clock", async () => {
  const { rows } = await lab({ files: { "evidence/a.csv": "time,user\n" } });
  expect(await rows("SELECT user FROM events WHERE time < now()")).toEqual([]);
});

test("Parquet joins the other files of its table, on the same clock", async () => {
  const { place } = await lab({ files: {} });
  const file = join(place.folder, "a.parquet");
  const connection = await (await DuckDBInstance.create()).connect();
  await connection.run(`COPY (SELECT TIMESTAMP '2024-03-01' + to_days(n::INT * 9) AS ts, n::INT AS id,
    {name: 'p'} AS actor FROM range(2) t(n)) TO '${file}'`);
  const { rows } = await lab({
    files: {
      "evidence/a.parquet": await readFile(file),
      "evidence/b.ndjson": jsonLines({ ts: 1709251201, id: "x", actor: { role: "r" } }),
    },
  });
  expect(await rows("FROM events ORDER BY ts")).toEqual([
    { ts: "2024-03-01T00:00:00Z", id: "0", actor: { name: "p" } },
    { ts: "2024-03-01T00:00:01Z", id: "x", actor: { role: "r" } },
  ]);
});

test("a case's own files may add fields and change types", async () => {
  const { rows } = await lab({
    files: {
      "evidence/a.ndjson": jsonLines({ id: 1, actor: { name: "a" }, none: null }),
      "evidence/own.ndjson": jsonLines({ id: "x", actor: { role: "r" }, none: [1], ID: 2 }),
    },
    tasks: { own: { evidence: { events: ["evidence/own.ndjson"] } } },
  });
  expect(await rows("FROM events", "own")).toEqual([
    { id: "1", actor: { name: "a", role: null }, none: null, ID_2: null },
    { id: "x", actor: { name: null, role: "r" }, none: [1], ID_2: 2 },
  ]);
});

test.each([
  ["a.ndjson", '{"a":1}\n\n{"a":\n', 3, "is not JSON"],
  ["a.ndjson", '{"a":1}\n7\n', 2, "is not a JSON object"],
  ["a.json", '[\n{"a":1},\n{"a":x}]', 3, "is not JSON"],
  ["a.json", '{"Records":[\n{"a":1},', 2, "ends before its list does"],
  ["a.csv", "a,b\n1,2\n1,2\n1,2,3\n", 4, "this row has 3"],
  ["a.json.gz", gzipSync(JSON_TEXT).subarray(0, 30), undefined, "cannot be unpacked"],
  ["a.parquet", "PAR1 and no more", undefined, "cannot be read as Parquet"],
  ["a.xlsx", "PK\x03\x04", undefined, "is a spreadsheet"],
])("a bad %s is named with its line and cause (%#)", async (name, content, line, cause) => {
  const { validate } = await lab({ files: { [`evidence/${name}`]: content } });
  expect((await validate()).problems).toEqual([
    { path: `datasets/hunt/lab/evidence/${name}`, line, message: expect.stringContaining(cause) },
  ]);
});

test("bytes that changed after they were hashed are not loaded", async () => {
  const { place, view } = await lab({ files: { "evidence/a.ndjson": '{"fresh":1}' } });
  await place.write("datasets/hunt/lab/evidence/a.ndjson", '{"fresh":2}');
  await expect(view()).rejects.toMatchObject({ code: "changed" });
});

test("a line of megabytes arrives whole among its neighbours", async () => {
  const texts = ["é", "€".repeat(400_000), "last"];
  const { rows } = await lab({
    files: { "evidence/a.ndjson": jsonLines(...texts.map((text) => ({ text }))) },
  });
  expect(await rows("FROM events")).toEqual(texts.map((text) => ({ text })));
});

test("a Parquet column of DuckDB's VARIANT type loads, and the clock cuts it", async () => {
  const { place } = await lab({ files: {} });
  const file = join(place.folder, "variant.parquet");
  const connection = await (await DuckDBInstance.create()).connect();
  await connection.run(`COPY (SELECT TIMESTAMP '2024-03-01' + to_days(n::INT * 9) AS ts,
    'text'::VARIANT AS anything FROM range(2) t(n)) TO '${file}'`);
  const { rows } = await lab({ files: { "evidence/a.parquet": await readFile(file) } });
  expect(await rows("SELECT anything::VARCHAR AS found FROM events")).toEqual([{ found: "text" }]);
});

test("a table's encoding decides how the same bytes load, and what is assumed is said", async () => {
  const files = {
    "evidence/a.csv": Buffer.from("Export\ncity,port\n\xcc\xee\xf1\xea\xe2\xe0,22\n", "latin1"),
  };
  const path = "datasets/hunt/lab/evidence/a.csv";
  const skipped = { path, line: 2, message: expect.stringMatching(/1 row above it skipped/) };
  const inEncoding = (encoding?: string) =>
    lab({
      files,
      definition: { tables: { events: { files: ["evidence/*"], time: false, encoding } } },
    });

  const assumed = await inEncoding();
  expect(await assumed.rows("SELECT city FROM events")).toEqual([{ city: "Ìîñêâà" }]);
  expect((await assumed.validate()).warnings).toEqual([
    { path, message: expect.stringMatching(/read as Windows-1252/) },
    skipped,
  ]);
  const named = await inEncoding("windows-1251");
  expect(await named.rows("SELECT city FROM events")).toEqual([{ city: "Москва" }]);
  expect((await named.validate()).warnings).toEqual([skipped]);
  expect((await (await inEncoding("utf-8")).validate()).problems).toMatchObject([
    { path, line: 3, message: expect.stringMatching(/not utf-8/) },
  ]);
  await expect(inEncoding("klingon").then(({ rows }) => rows("FROM events"))).rejects.toThrow(
    /must be an encoding/,
  );
});
