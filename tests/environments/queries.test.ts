import { expect, test } from "vitest";
import { CLOCK, jsonLines, sharedLab } from "./evidence-workspace.ts";

const lab = sharedLab();

const RANGE = {
  definition: {
    tables: { events: { files: ["evidence/*.ndjson"] } },
    lookups: { staff: { files: ["evidence/staff.csv"] } },
    views: { names: "SELECT name FROM recent;", recent: "FROM events WHERE ts > ago(7)" },
    macros: { "ago(days)": "now() - to_days(days)" },
    queryLimits: { rows: 5 },
  },
  files: {
    "evidence/events.ndjson": jsonLines(
      { ts: "2024-03-02T10:30:00.000001Z", name: "future" },
      { ts: "2024-01-01T00:00:00Z", name: "old" },
      { ts: "2024-03-02T12:30:00+02:00", name: "present" },
      { name: "timeless" },
    ),
    "evidence/own.ndjson": jsonLines({ ts: "2023-12-31T00:00:00Z", name: "own" }),
    "evidence/staff.csv": "name,date\nada,2030-01-01\n",
    "hidden/labels.csv": "name,label\nold,attack\n",
  },
  tasks: {
    plain: {},
    early: { clock: "2024-01-02T00:00:00Z", evidence: { events: ["evidence/own.ndjson"] } },
    first: { clock: "2000-01-01T00:00:00Z" },
  },
};

test("every way to ask the time gives the clock, in UTC", async () => {
  const { rows } = await lab(RANGE);
  const expected = {
    "now()": CLOCK,
    current_timestamp: CLOCK,
    "system.main.now()": CLOCK,
    "transaction_timestamp()": CLOCK,
    "get_current_timestamp()": CLOCK,
    "pg_postmaster_start_time()": CLOCK,
    localtimestamp: CLOCK,
    current_date: "2024-03-02",
    "today()": "2024-03-02",
    current_time: "10:30:00+00",
    localtime: "10:30:00",
    "hour(now())": 10,
    "age(TIMESTAMP '2024-02-01')": "1 month 1 day",
    "age(TIMESTAMPTZ '2024-03-01 00:00:00Z')": "1 day",
    "age(now(), ago(2))": "2 days",
    "ago(1)": "2024-03-01T10:30:00Z",
  };
  const list = Object.keys(expected).map((expression) => `${expression} AS "= ${expression}"`);
  const [row = {}] = await rows(`SELECT ${list.join()}`);
  expect(Object.values(row)).toEqual(Object.values(expected));
});

test("each case sees the rows up to its clock, and no other case's evidence", async () => {
  const { rows } = await lab(RANGE);
  const names = async (from: string, id: string) =>
    (await rows(`SELECT name FROM ${from}`, id)).map(({ name }) => name);
  expect(await names("events", "plain")).toEqual(["old", "present", "timeless"]);
  expect(await names("events", "early")).toEqual(["old", "timeless", "own"]);
  expect(await names("events", "first")).toEqual(["timeless"]);
  expect(await names("names", "plain")).toEqual(["present"]);
  expect(await names("names", "early")).toEqual(["old", "own"]);
  expect(await names("staff", "first")).toEqual(["ada"]);
});

test("a condition is never tested on a hidden row", async () => {
  const { rows } = await lab(RANGE);
  const probe = "FROM events WHERE CASE WHEN name = 'future' THEN error(name) ELSE false END";
  expect(await rows(probe)).toEqual([]);
});

test("the description has the clock, the time column and only the rows that are visible", async () => {
  const { view } = await lab(RANGE);
  expect(await (await view()).describe()).toMatchObject({
    clock: CLOCK,
    macros: ["ago(days)"],
    tables: [
      { name: "events", kind: "table", rows: 3, timeColumn: "ts" },
      { name: "staff", kind: "lookup", rows: 1 },
      { name: "names", kind: "view", columns: [{ name: "name", type: "VARCHAR" }] },
      { name: "recent", kind: "view" },
    ],
  });
});

test("a query reads only the task's tables, and changes nothing", async () => {
  const { view, place } = await lab(RANGE);
  const labels = `${place.root}/datasets/hunt/lab/hidden/labels.csv`;
  const refusals = {
    "DROP VIEW events": "Only one SELECT",
    "SELECT 1; SELECT 2": "Only one SELECT",
    "CREATE TEMP MACRO now() AS 1": "Only one SELECT",
    "SET TimeZone = 'Asia/Tokyo'": "Only one SELECT",
    "EXPLAIN FROM events": "Only one SELECT",
    "WITH gone AS (DELETE FROM events RETURNING *) FROM gone": "Only one SELECT",
    [`COPY events TO '${place.folder}/out.csv'`]: "Only one SELECT",
    [`FROM '${labels}'`]: "There is no table",
    [`SELECT (FROM read_text('${labels}'))`]: "read_text is not allowed",
    [`DESCRIBE '${labels}'`]: "There is no table",
    [`FROM (WITH "${labels}" AS (SELECT 1) SELECT 1), "${labels}"`]: "is reserved",
    "FROM (WITH duckdb_views AS (SELECT 1) SELECT 1), duckdb_views": "is reserved",
    "FROM query('SELECT 1')": "query is not allowed",
    "FROM duckdb_databases()": "is not allowed",
    "FROM information_schema.tables": "There is no table",
    "FROM sqlite_master": "There is no table",
    "WITH segment_0 AS (SELECT 1) FROM other.segment_0": "There is no table",
    "SHOW ALL TABLES": "only SHOW TABLES",
    "SELECT ts.STATS() FROM events": "stats is not allowed",
    "SELECT pg_get_viewdef(1)": "is not allowed",
    "SELECT uuidv7()": "is not allowed",
    "SELECT system.main.age(now())": "Write age",
    "-- nothing": "empty",
    "SELEC 1": "syntax error",
    "SELECT nothing FROM events": "nothing",
  };
  for (const [sql, reason] of Object.entries(refusals)) {
    const outcome = await (await view()).query(sql);
    expect(outcome, sql).toEqual({ ok: false, message: expect.stringContaining(reason) });
  }
});

test("ordinary SQL passes the guard", async () => {
  const { rows } = await lab(RANGE);
  const recursive = "WITH RECURSIVE n AS (SELECT 1 i UNION ALL SELECT i + 1 FROM n WHERE i < 3)";
  expect(await rows(`${recursive} SELECT sum(i) AS sum FROM n; -- done`)).toEqual([{ sum: 6 }]);
  expect(await rows("SELECT 1 a, 2.50 a FROM main.Staff, unnest([1])")).toEqual([
    { a: 1, a_2: 2.5 },
  ]);
  expect(await rows("DESCRIBE names")).toMatchObject([{ column_name: "name" }]);
  expect((await rows("SHOW TABLES")).map(({ name }) => name)).toEqual([
    "events",
    "names",
    "recent",
    "staff",
  ]);
});

test("a result stops at the row limit, and says so", async () => {
  const view = await (await lab(RANGE)).view();
  const sizeOf = async (count: number, maxRows?: number) => {
    const outcome = await view.query(`FROM range(${count})`, { maxRows });
    return outcome.ok && [outcome.result.rows.length, outcome.result.truncated];
  };
  expect(await sizeOf(1e12)).toEqual([5, true]);
  expect(await sizeOf(5)).toEqual([5, false]);
  expect(await sizeOf(3000, 5000)).toEqual([3000, false]);
});

test("a query past its time or memory is its author's error, and the next one works", async () => {
  const limited = (queryLimits: object) =>
    lab({ ...RANGE, definition: { ...RANGE.definition, queryLimits } });
  const endless = "SELECT sum(hash(range)) FROM range(1000000000000)";
  const hasty = await (await limited({ seconds: 0.1 })).view();
  expect(await hasty.query(endless)).toMatchObject({ message: expect.stringContaining("0.1 s") });

  const { view, rows } = await limited({ memoryMiB: 128 });
  const greedy = await (await view()).query("SELECT len(range(300000000))");
  expect(greedy).toMatchObject({ ok: false, message: expect.stringContaining("memory") });
  const cancelled = await (await view()).query(endless, { signal: AbortSignal.timeout(50) });
  expect(cancelled).toEqual({ ok: false, message: "The query was cancelled." });
  expect(await rows("SELECT 1 AS one")).toEqual([{ one: 1 }]);
});
