import { expect, test } from "vitest";
import { KustoStandIn, startKusto } from "./server.ts";

const SETUP = [
  ".create-merge table Logons (Time:datetime, User:string, Code:long, Info:dynamic)",
  `.ingest inline into table Logons <|
2024-03-01T10:00:00Z,ann,4624,"{""ip"":""10.0.0.1""}"
2024-03-01T11:00:00.5Z,"bob, jr",4625,
2024-03-03T00:00:00Z,ann,4625,`,
  ".create-or-alter function with (folder='x') Failed(code:long = 4625) { Logons | where Code == code }",
];

function filled(kusto: KustoStandIn) {
  for (const command of SETUP) kusto.run("db", command);
  return kusto;
}

const post = (url: string, csl: string, Options = {}, headers = {}, db = "db") =>
  fetch(url + (csl.startsWith(".") ? "/v1/rest/mgmt" : "/v2/rest/query"), {
    method: "POST",
    headers,
    body: JSON.stringify({ db, csl, properties: { Options } }),
  });

test.each([
  ["Failed | count", [[2]]],
  ["Failed(4624) | project tostring(Info.ip)", [["10.0.0.1"]]],
  [
    "Logons | summarize n = count(), make_set(Code) by User | top 1 by n",
    [["ann", 2, [4624, 4625]]],
  ],
  ["Logons | summarize max(Time) - min(Time), countif(Code > 4624)", [["1.14:00:00", 2]]],
  ["Logons | where User has 'JR' and User !has 'bo' | project Time", [["2024-03-01T11:00:00.5Z"]]],
  ["let t = datetime(2024-03-01); Logons | where Time between (t .. 1d) | count", [[2]]],
  ["let u = Failed | project User; Logons | where User in (u) and User in~ ('ANN') | count", [[2]]],
  ["Logons | join kind=leftanti (Failed(4624)) on User | distinct User", [["bob, jr"]]],
  ["union withsource=T Log*, (print User = 'cy') | summarize dcount(User)", [[3]]],
  ["search 'bob' | project $table", [["Logons"]]],
  ["let Logons = database('db').Logons | take 1; Logons | count", [[1]]],
  ["datatable(a:int, b:string)[1, 'x'] | project p = pack_all()", [[{ a: 1, b: "x" }]]],
  ["print a = dynamic([1, 2]) | mv-expand a to typeof(long) | summarize sum(a)", [[3]]],
  ["Logons | project-away T*, Info, User | getschema", [["Code", 0, "System.Int64", "long"]]],
  [
    "print tostring(hash_xxhash64('World')), hash_xxhash64('World', 100)",
    [["1846988464401551951", 51]],
  ],
])("%s is executed", (query, rows) => {
  const kusto = filled(new KustoStandIn({ databases: ["db"] }));
  expect(kusto.run("db", query).map(Object.values)).toEqual(rows);
});

test.each(["Logons | take 0 | where Nope == 1", "Logons | evaluate x()", "print nope(1)", "Nope"])(
  "%s is a bad request",
  async (query) => {
    const reply = await post(filled(await startKusto({ databases: ["db"] })).url, query);
    expect([reply.status, (await reply.json()).error.code]).toEqual([400, "General_BadRequest"]);
  },
);

test("the clock is honoured, and truncation is a failure inside a 200", async () => {
  const { url } = filled(await startKusto({ databases: ["db"] }));
  const options = { query_now: "2024-03-02T00:00:00Z", truncationmaxrecords: 1 };
  const frames = await (await post(url, "Logons | project ago(1h)", options)).json();
  expect(frames[2].Rows).toEqual([["2024-03-01T23:00:00Z"], { OneApiErrors: [expect.anything()] }]);
  expect(frames.at(-1).HasErrors).toBe(true);
});

test("rights, read-only requests and faults decide the status", async () => {
  const kusto = await startKusto({ databases: ["db", "hidden"], tokens: { t: { db: "admin" } } });
  const status = async (csl: string, options = {}) =>
    (await post(kusto.url, csl, options, { authorization: "Bearer t" })).status;
  expect((await post(kusto.url, "print 1")).status).toBe(401);
  expect(await status("database('hidden').T")).toBe(403);
  expect(await status(SETUP[0], { request_readonly: true })).toBe(403);
  kusto.fail({ status: 429 });
  expect([await status(SETUP[0]), await status(SETUP[0])]).toEqual([429, 200]);
});
