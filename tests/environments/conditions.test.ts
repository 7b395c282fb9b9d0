import { expect, test } from "vitest";
import { requireProvidersAllowed } from "../../core/environments/evidence/access.ts";
import { describeProblem } from "../../core/base/errors.ts";
import { jsonLines, sharedLab, type Lab } from "./evidence-workspace.ts";

const lab = sharedLab();
const at = (...times: (string | number)[]) => jsonLines(...times.map((time) => ({ time })));
const files = { "evidence/a.ndjson": at("2024-03-01T00:00:00Z") };
const OWN = { evidence: { events: ["evidence/own.ndjson"] } };

test("a task's hash covers its conditions and nothing else", async () => {
  const hashWith = async (change: Partial<Lab>) =>
    (await lab({ ...change, files: { ...files, ...change.files } })).environment.cases[0]?.taskHash;
  const usual = await hashWith({});
  const others: Partial<Lab>[] = [
    { definition: { description: "x", origin: "lab", providers: [], external: ["evidence/*"] } },
    { definition: { pace: { concurrentQueries: 1 } } },
    { files: { "hidden/labels.csv": "x", "evidence/.gitkeep": "" } },
    { files: { "evidence/own.ndjson": "{}" }, tasks: { plain: {}, added: OWN } },
  ];
  for (const change of others) expect(await hashWith(change), JSON.stringify(change)).toBe(usual);
  const conditions: Partial<Lab>[] = [
    { definition: { clock: "2024-03-03T00:00:00Z" } },
    { definition: { views: { one: "SELECT 1" } } },
    { definition: { macros: { "one()": "1" } } },
    { definition: { queryLimits: { rows: 1 } } },
    { definition: { tables: { events: { files: ["evidence/*"], time: false } } } },
    { files: { "evidence/a.ndjson": "{}" } },
    { files: { "evidence/b.ndjson": "{}" } },
    { files: { "evidence/own.ndjson": "{}" }, tasks: { plain: OWN } },
    { files: { "evidence/own.ndjson": "{} " }, tasks: { plain: OWN } },
    { tasks: { plain: { actions: [{ name: "close_alert", description: "Closes it." }] } } },
  ];
  const hashes = new Set([usual]);
  for (const change of conditions) hashes.add(await hashWith(change));
  expect(hashes.size).toBe(conditions.length + 1);
});

test("patterns that match nothing, unknown tables and clashing names are problems", async () => {
  const { environment } = await lab({
    definition: {
      tables: { events: { files: ["evidence/*.csv"] } },
      views: { Events: "SELECT 1" },
    },
    files,
    tasks: {
      a: OWN,
      b: { evidence: { logs: ["evidence/*"] }, window: { from: "2030-01-01T00:00:00Z" } },
    },
  });
  expect(environment.problems.map(describeProblem)).toEqual([
    expect.stringMatching(/environment.yaml: .*different names: events, Events/),
    expect.stringMatching(/environment.yaml: events: evidence\/\*.csv matches no file/),
    expect.stringMatching(/all.jsonl:1: case a: evidence\/own.ndjson matches no file/),
    expect.stringMatching(/all.jsonl:2: case b: .*logs, which is no table/),
    expect.stringMatching(/all.jsonl:2: case b: its window begins/),
  ]);
});

test("views and macros must compile, and are guarded like any query", async () => {
  const views = { typo: "SELECT nothing FROM events", file: "FROM read_text('x')" };
  const { validate } = await lab({
    files,
    definition: { views, macros: { "two()": "1); SELECT (2" } },
  });
  expect((await validate()).problems.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^macro two\(\): Only one SELECT/),
    expect.stringMatching(/^view typo: .*nothing/),
    expect.stringMatching(/^view file: .*not allowed/),
  ]);
});

test("the time may be nested, or a Unix time of any unit", async () => {
  const times = [1709251200, 1709251200000, "1709251200000000", "1709251200000000000"];
  const written = ["2024-03-01 02:00:00 +0200", "2024/03/01 00:00:00", "2024-03-01"];
  const flat = await lab({ files: { "evidence/a.json": at(...times, ...written, 1809251200.5) } });
  expect(await flat.rows("SELECT time, count(*) AS n FROM events GROUP BY 1")).toEqual([
    { time: "2024-03-01T00:00:00Z", n: 7 },
  ]);
  const nested = await lab({
    definition: { tables: { events: { files: ["evidence/*"], time: "event.at" } } },
    files: {
      "evidence/a.json": jsonLines(
        { event: { at: "2024-01-01" } },
        { event: { at: "2025-01-01" } },
      ),
    },
  });
  expect(await nested.rows("FROM events")).toEqual([{ event: { at: "2024-01-01" } }]);
});

test("a time that cannot be read is a problem, never a row that the clock lets through", async () => {
  const { validate } = await lab({ files: { "evidence/a.ndjson": at("03/04/2024 10:00") } });
  expect((await validate()).problems[0]?.message).toContain('time holds "03/04/2024 10:00"');
});

test("evidence outside the clock or a case's window is reported", async () => {
  const { validate } = await lab({
    files: {
      "evidence/a.ndjson": at("2024-03-01T00:00:00Z", "2025-01-01T00:00:00Z"),
      "evidence/own.ndjson": at("2024-01-01T00:00:00Z", "2025-01-01T00:00:00Z"),
    },
    tasks: {
      sound: { window: { from: "2024-02-01T00:00:00Z" } },
      late: { window: { from: "2024-03-02T00:00:00Z" } },
      early: { clock: "2020-01-01T00:00:00Z" },
      stray: { ...OWN, window: { from: "2024-02-01T00:00:00Z" } },
    },
  });
  const { problems, warnings } = await validate();
  expect(problems).toEqual([]);
  expect(warnings.map(({ message }) => message)).toEqual([
    "events: the clock hides 1 later row",
    expect.stringContaining("case late: all the evidence lies outside its window"),
    expect.stringContaining("case early: all the evidence is later than its clock"),
    "case stray: its clock hides 1 row that it adds to events",
    expect.stringMatching(/^case stray: .*from 2024-01-01.* outside its window/),
  ]);
});

test.each([
  [{}, ["openai"], true],
  [{ origin: "production" }, ["openai"], false],
  [{ origin: "production" }, [], true],
  [{ origin: "production", providers: ["azure"] }, ["azure"], true],
  [{ origin: "lab", providers: ["azure"] }, ["azure", "openai"], false],
])("with %j, providers %j are allowed: %s", async (definition, providers, isAllowed) => {
  const { environment } = await lab({ definition, files });
  const check = () => requireProvidersAllowed(environment, providers, "variant careful");
  if (isAllowed) expect(check).not.toThrow();
  else expect(check).toThrow(/variant careful uses openai\./);
});
