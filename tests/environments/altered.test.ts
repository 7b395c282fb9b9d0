import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { expect, test } from "vitest";
import { freshValue, type Alteration } from "../../core/environments/engine/alteration.ts";
import {
  replay,
  resultDigest,
  type ReplayableView,
} from "../../core/environments/engine/replay.ts";
import { requireResult } from "../../core/environments/evidence/query.ts";
import { jsonLines, sharedLab } from "./evidence-workspace.ts";

const lab = sharedLab();
const IP = "10.0.0.1";
const PATH = "C:\\Temp\\a.exe";
const AT = "2024-03-01T08:00:00Z";
const EVENTS = [
  {
    id: "a",
    time: AT,
    port: 443,
    text: `${IP} ${IP}, not ${IP}5 or 1.${IP}`,
    who: { ip: IP, seen: [{ at: AT, port: 443 }] },
    any: { path: PATH, note: `from\n${IP}` },
  },
  { id: "b", time: "2024-03-01T09:00:00Z", port: 4430, text: PATH, who: null, any: 443 },
];

async function open() {
  const { view } = await lab({
    definition: {
      views: { named: "SELECT id, if(port = 443, 'https', 'other') AS service FROM events;" },
    },
    files: { "evidence/events.ndjson": jsonLines(...EVENTS) },
  });
  const evidence = (await view()) as ReplayableView;
  const rows = async (alteration: Alteration, query = "FROM events") =>
    (await requireResult(evidence.altered(alteration), query)).rows;
  return { evidence, rows };
}

test("a value is replaced as a whole word in text, nested fields, JSON, numbers and times", async () => {
  const { rows, evidence } = await open();
  const replacing = (value: string) => rows({ replaced: { values: [value] } });
  const [first, second] = EVENTS;
  const ip = freshValue(IP);
  expect(await replacing(IP)).toEqual([
    {
      ...first,
      text: `${ip} ${ip}, not ${IP}5 or 1.${IP}`,
      who: { ...first!.who, ip },
      any: { path: PATH, note: `from\n${ip}` },
    },
    second,
  ]);
  const path = freshValue(PATH);
  expect(await replacing(PATH.toUpperCase())).toMatchObject([{ any: { path } }, { text: path }]);
  const port = Number(freshValue("443"));
  expect(await replacing("443")).toMatchObject([
    { port, who: { seen: [{ port }] } },
    { port: 4430, any: port },
  ]);
  expect(await replacing("2024-03-01T09:00:00+01:00")).toMatchObject([
    { time: "2024-03-01T07:59:53Z", who: { seen: [{ at: "2024-03-01T07:59:53.000Z" }] } },
    second!,
  ]);
  expect(await evidence.occurrences(["https"])).toEqual([{ table: "named", column: "service" }]);
  expect(await evidence.occurrences(["10.0.0"])).toEqual([]);
  expect((await requireResult(evidence, "FROM events")).rows).toEqual(EVENTS);
});

test("events are left out and added, in views too, and the columns stay as they were", async () => {
  const { rows, evidence } = await open();
  const event = { id: "it's", time: AT, port: 443, who: { ip: IP }, any: { a: 1 } };
  const alteration = {
    without: [{ table: "events", idFields: ["id"], ids: ["a"] }],
    added: [{ table: "events", event }],
  };
  expect(await rows(alteration)).toEqual([
    EVENTS[1],
    { ...event, text: null, who: { ip: IP, seen: null } },
  ]);
  expect(await rows(alteration, "SELECT service FROM named")).toEqual([
    { service: "other" },
    { service: "https" },
  ]);
  const columns = (await requireResult(evidence, "DESCRIBE events")).rows;
  for (const value of [IP, "443", AT])
    expect(await rows({ ...alteration, replaced: { values: [value] } }, "DESCRIBE events")).toEqual(
      columns,
    );
});

test("equal replays run once, a digest ignores order, and chance is reported", async () => {
  const { evidence } = await open();
  const drawn = await replay(evidence, {}, "SELECT random()");
  expect(drawn).toMatchObject({ usesChance: true });
  expect(await replay(evidence, {}, "SELECT random()")).toEqual(drawn);
  expect(await evidence.query("FROM events USING SAMPLE 1")).toMatchObject({ usesChance: true });
  expect(await evidence.query("SELECT 1 AS sample")).not.toHaveProperty("usesChance");
  const digest = async (query: string) => resultDigest(await requireResult(evidence, query));
  expect(await digest("FROM events ORDER BY id DESC")).toBe(await digest("FROM events"));
  expect(await digest("FROM events LIMIT 1")).not.toBe(await digest("FROM events"));
});

test("chance is reported through views and macros, in whatever order they use each other", async () => {
  const { view } = await lab({
    definition: {
      macros: {
        "lucky()": "Coin() < 2",
        "Coin()": "random()",
        "any_id()": "SELECT min(id) FROM drawn",
      },
      views: { above: "FROM drawn", drawn: "FROM events WHERE lucky()", steady: "FROM events" },
    },
    files: { "evidence/events.ndjson": jsonLines(...EVENTS) },
  });
  const evidence = await view();
  for (const sql of ["SELECT coin()", "SELECT lucky()", "SELECT any_id()", "FROM main.ABOVE"])
    expect(await evidence.query(sql), sql).toMatchObject({ usesChance: true });
  expect(await evidence.query("FROM steady")).not.toHaveProperty("usesChance");
});

test("a value is replaced in every type that a Parquet file may hold", async () => {
  const id = "0b7e1c52-6f0a-4c1e-9a55-3d2f8e4b7a10";
  const folder = await mkdtemp(join(tmpdir(), "groundseal-altered-"));
  const file = join(folder, "events.parquet");
  const instance = await DuckDBInstance.create(":memory:");
  const connection = await instance.connect();
  await connection.run(`COPY (SELECT UUID '${id}' AS guid, MAP {'ip': '${IP}'} AS tags,
    [['${IP}']] AS lists, 1.5::DECIMAL(4, 2) AS share, 99::TINYINT AS small, DATE '2024-03-01' AS born,
    true AS flag, '${IP}'::BLOB AS bytes, TIME '08:15:00' AS opens, INTERVAL 3 DAY AS lasts) TO '${file}'`);
  connection.closeSync();
  instance.closeSync();
  const { view } = await lab({ files: { "evidence/events.parquet": await readFile(file) } });
  await rm(folder, { recursive: true });
  const evidence = (await view()) as ReplayableView;
  const { columns } = await requireResult(evidence, "FROM events");
  for (const value of [id, IP, "1.5", "99", "2024-03-01", "true", "08:15:00"]) {
    const altered = evidence.altered({ replaced: { values: [value] } });
    const result = await requireResult(altered, "FROM events");
    expect(result.columns).toEqual(columns);
    expect(JSON.stringify(result.rows[0]), value).not.toMatch(new RegExp(`[:"]${value}[,"]`));
  }
});

test("a repeated query gives rows of its own, and new ones if it uses chance or the real time", async () => {
  const { evidence } = await open();
  const first = await requireResult(evidence, "SELECT id FROM events");
  first.rows.pop();
  (await requireResult(evidence, "SELECT id FROM events")).rows.pop();
  expect((await requireResult(evidence, "SELECT id FROM events")).rows).toHaveLength(2);
  expect((await requireResult(evidence, "SELECT id FROM events")).truncated).toBe(false);
  expect(await evidence.query("SELECT id FROM events", { maxRows: 1 })).toMatchObject({
    result: { truncated: true },
  });
  expect(await evidence.query("SELECT uuid()")).not.toEqual(await evidence.query("SELECT uuid()"));

  const { rows } = await lab({
    definition: { clock: undefined },
    files: { "evidence/events.ndjson": jsonLines(...EVENTS) },
  });
  expect(await rows("SELECT now()")).not.toEqual(await rows("SELECT now()"));
});

test("a query gives its first rows even if the rest are endless, or one of them fails", async () => {
  const { evidence } = await open();
  for (const sql of [
    "FROM range(1000000000000)",
    "SELECT if(range < 2000000, range, error('late')) AS range FROM range(3000000)",
  ]) {
    expect(await evidence.query(sql, { maxRows: 2 }), sql).toMatchObject({
      result: { rows: [{ range: 0 }, { range: 1 }], truncated: true },
    });
  }
});

test("a query that is repeated on an altered view of constants sees the alteration", async () => {
  const { view } = await lab({
    definition: { views: { owners: "SELECT 'alice' AS name" } },
    files: { "evidence/events.ndjson": jsonLines(...EVENTS) },
  });
  const evidence = (await view()) as ReplayableView;
  expect((await requireResult(evidence, "FROM owners")).rows).toEqual([{ name: "alice" }]);
  const altered = evidence.altered({ replaced: { values: ["alice"] } });
  expect((await requireResult(altered, "FROM owners")).rows).toEqual([
    { name: freshValue("alice") },
  ]);
});
