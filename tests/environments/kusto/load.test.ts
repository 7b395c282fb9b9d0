import { expect, test } from "vitest";
import { oneTable, site } from "./load-site.ts";

const LOGONS =
  "At,User\n2024-03-01T10:00:00Z,ann\n2024-03-01T11:00:00Z,bob\n2024-03-05T00:00:00Z,cy\n";
const tables = { Logons: { files: ["evidence/logons.csv"], time: "At" } };
const twoTables = {
  tables: { A: { files: ["evidence/a.csv"] }, B: { files: ["evidence/b.csv"] } },
};

test("the command loads tables, functions and watchlists, which queries then see on the clock", async () => {
  const { cli } = await site(
    {
      clock: "2024-03-02T00:00:00Z",
      tables,
      lookups: {
        Vips: { files: ["evidence/vips.csv"], searchKey: "Account" },
        Hosts: { files: ["evidence/hosts.csv"] },
      },
      views: {
        VipLogons:
          "Since(2d) | where User in ((_GetWatchlist('Vips') | project SearchKey)) // VIPs",
      },
      macros: {
        "Since(span: timespan)": "Logons | where At > ago(span)",
        "Loud(s: string)": "toupper(s)",
      },
    },
    { "logons.csv": LOGONS, "vips.csv": "Rank,Account\n1,ann\n2,cy\n", "hosts.csv": "Host\nbob\n" },
  );
  expect(await cli("load", "soc")).toMatchObject({
    stderr: "",
    stdout: expect.stringMatching(/Logons +3 rows +2 columns +created/),
  });
  const { json } = await cli("query", "soc", "--json", "VipLogons | project Who = Loud(User)");
  expect(json.rows).toEqual([{ Who: "ANN" }]);
});

test("loading again doubles nothing, and sends only what changed", async () => {
  const { load, define, run, tableNames } = await site(twoTables, {
    "a.csv": "n\n1\n",
    "b.csv": "n\n2\n",
  });
  await load();
  await define(twoTables, { "b.csv": "m\nx\ny\n" });
  expect((await load()).tables.map(({ state }) => state)).toEqual(["unchanged", "replaced"]);
  expect([run("A"), run("B")]).toEqual([[{ n: 1 }], [{ m: "x" }, { m: "y" }]]);
  expect(tableNames()).toEqual(["A", "B"]);
});

test("rows that have aged out are loaded again", async () => {
  const { load, run } = await oneTable("e.csv", "n\n1\n");
  await load();
  run(".clear table T data");
  await load();
  expect(run("T")).toEqual([{ n: 1 }]);
});

test("a large table goes in several commands, and a throttled one is not doubled", async () => {
  const rows = Array.from({ length: 300 }, (_, n) => `${n},${"x".repeat(8000)}\n`);
  const { load, run, kusto } = await oneTable("e.csv", `n,text\n${rows.join("")}`);
  kusto.fail({ when: /^\.ingest/, after: 1, status: 429, headers: { "retry-after": "0" } });
  await load();
  expect(run("T | summarize rows = count(), total = sum(n)")).toEqual([
    { rows: 300, total: 44850 },
  ]);
  expect(kusto.requests.filter(({ csl }) => csl.startsWith(".ingest"))).toHaveLength(4);
});

test.each([
  ["an outage", { status: 500 }, /failed/],
  ["a lost reply", { drop: true, executed: true }, /failed/],
  [
    "rows that vanish",
    { status: 200, body: '{"Tables":[{"TableName":"Table_0","Columns":[],"Rows":[]}]}' },
    /holds 0 rows for B, and 1 were sent/,
  ],
] as const)("%s in the second table leaves both as they were", async (_, fault, message) => {
  const { load, define, run, kusto, tableNames } = await site(twoTables, {
    "a.csv": "n\n1\n",
    "b.csv": "n\n2\n",
  });
  await load();
  await define(twoTables, { "a.csv": "n\n3\n", "b.csv": "n\n4\n" });
  kusto.fail({ when: /^\.ingest/, after: 1, ...fault });
  await expect(load()).rejects.toThrow(message);
  expect(run("union A, B")).toEqual([{ n: 1 }, { n: 2 }]);
  expect(tableNames()).toEqual(["A", "B"]);
});

test("the next load drops what one that was cut short left", async () => {
  const { load, kusto, tableNames } = await oneTable("e.csv", "n\n1\n");
  kusto.fail({ when: /^\.(rename|drop)/, status: 500, times: 2 });
  await expect(load()).rejects.toThrow();
  expect(tableNames()).toEqual([expect.stringContaining("staging")]);
  await load();
  expect(tableNames()).toEqual(["T"]);
});

test.each([
  [{ views: { V: "Logons | where Nope == 1" } }, /V cannot be run: .*Nope/],
  [{ macros: { "f(days)": "days" } }, /give days a type/],
])("a function that cannot work stops the load: %j", async (more, message) => {
  const { load, kusto } = await site({ tables, ...more }, { "logons.csv": LOGONS });
  await expect(load()).rejects.toThrow(message);
  expect(kusto.databases.get("Logs")?.tables.size ?? 0).toBe(0);
});

test("what others made is overwritten only with --replace, and the rest never", async () => {
  const { load, run, kusto, tableNames } = await site(
    { tables, views: { V: "Logons" } },
    { "logons.csv": LOGONS },
  );
  kusto.run("NetDefaultDB", ".create database Logs volatile");
  run(".set Logons <| print mine = 1");
  run(".set Other <| print mine = 2");
  run(".create function V() { Other }");
  await expect(load()).rejects.toThrow(
    /table Logons was not loaded by groundseal\n.*function V was not/,
  );
  expect(run("Logons")).toEqual([{ mine: 1 }]);
  await load({ replace: true });
  expect(run("V | count")).toEqual([{ Count: 3 }]);
  expect(tableNames()).toEqual(["Logons", "Other"]);
});

test("rows that someone added to a loaded table are not destroyed", async () => {
  const { load, run } = await oneTable("e.csv", "n\n1\n");
  await load();
  run(".append T <| print n = 2");
  await expect(load()).rejects.toThrow("table T has 1 row more than were loaded");
  expect(run("T | count")).toEqual([{ Count: 2 }]);
});

test("what is no longer listed is dropped, and a table can become a view", async () => {
  const { load, define, run, tableNames } = await site(
    { ...twoTables, views: { V: "B" } },
    { "a.csv": "n\n1\n", "b.csv": "n\n2\n" },
  );
  await load();
  await define({ tables: { A: twoTables.tables.A }, views: { B: "A" } });
  expect((await load()).dropped).toEqual(["B", "V"]);
  expect([tableNames(), run("B")]).toEqual([["A"], [{ n: 1 }]]);
});
