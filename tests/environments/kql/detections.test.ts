import { afterEach, describe, expect, test, vi } from "vitest";
import { mutate } from "../../../core/grading/labelling/mutate.ts";
import type { Step } from "../../../schemas/transcript.ts";
import { BACKUP, EVENTS } from "../../grading/detections/detection-lab.ts";
import { jsonLines } from "../evidence-workspace.ts";
import { RENAMED, sharedKustoLab, VARIED } from "./kusto-lab.ts";

const lab = sharedKustoLab();
afterEach(() => void vi.unstubAllEnvs());

const GOOD = 'events | where Access == "0x1fffff"';
const loaded = async (...given: Parameters<typeof lab>) => {
  const opened = await lab(...given);
  await opened.load();
  return opened;
};

describe("a KQL detection", () => {
  test("runs on the case's clock, and must catch the hidden variation", async () => {
    const { grade, kusto } = await loaded(VARIED);
    const caught = { outcome: "pass", metrics: { hits: 1, variations: 1, variationsCaught: 1 } };
    expect(await grade("```kql\n" + GOOD + " and ['time'] > ago(1d)\n```")).toMatchObject(caught);
    expect(await grade("Full | project id")).toMatchObject(caught);
    expect(await grade(`let wanted = "0x1fffff";\nevents | where Access == wanted;`)).toMatchObject(
      caught,
    );
    expect((await grade('events | where Image endswith "dumper.exe"')).reason).toBe(
      "It misses 1 of 1 hidden variation: variations/renamed.ndjson.",
    );

    expect([...kusto.databases.get("Evidence")!.tables.keys()]).toEqual(["events"]);
    const byAgent = kusto.requests.filter(
      ({ headers }) => headers.authorization === "Bearer agent",
    );
    expect(byAgent.filter(({ db, csl }) => /Hidden|renamed/.test(db + csl))).toEqual([]);
    expect(kusto.requests.filter(({ csl }) => /malicious|benign/.test(csl))).toEqual([]);
  });

  test("fails if it makes up rows, is no KQL, or asks where a row is stored", async () => {
    const { grade } = await loaded(VARIED);
    for (const [rule, reason] of [
      ["print id = 99", "99, which is no event"],
      ["events | where id == 1 | extend id = 3", "gives event 3 another"],
      ["events | where rand() < 0.5", "`rand`, the rule cannot be repeated"],
      ["events | sample 3", "`sample`, the rule cannot be repeated"],
      ["events | sample-distinct 3 of id", "cannot be repeated"],
      ["events | where Imge == 1", "Imge"],
      ["SELECT * FROM events", "It is sql, and the kusto engine runs only KQL"],
      ["detection:\n  a:\n    id: 3\n  condition: a", "It is sigma"],
      ['union events, database("Hidden").T', "reaches outside"],
      ["events | where ingestion_time() > ago(1h)", "`ingestion_time` tells where"],
      ["union withsource=From events", "`withsource` tells where"],
      ['events | search "dumper"', "`search` tells where"],
      ['events | join kind=leftanti (table("events")) on id', "must name the tables"],
      ["union even*", "must name the tables"],
    ] as const) {
      expect(await grade(rule)).toMatchObject({
        outcome: "fail",
        reason: expect.stringContaining(reason),
      });
    }
  });

  test("is unsettled, and misses nothing, if its rows do not tell which events they are", async () => {
    const { grade } = await loaded(VARIED);
    expect(await grade(`${GOOD} | count`)).toMatchObject({
      outcome: "unsettled",
      reason: expect.stringContaining("cannot run it without the attack"),
      events: { missed: [], missedVariations: [] },
    });
    expect((await grade("events | where id == 99 | project Image")).reason).toContain(
      "misses dump",
    );
  });

  test("is not graded on a variation that was edited since it was loaded", async () => {
    const { place, reopen, load } = await loaded(VARIED);
    const edited = jsonLines({ ...RENAMED, Access: "0x1" });
    await place.write("datasets/hunt/lab/hidden/variations/renamed.ndjson", edited);
    await expect((await reopen()).grade(GOOD)).rejects.toMatchObject({
      problems: [{ message: expect.stringContaining("groundseal load hunt") }],
    });
    await load();
    expect((await (await reopen()).grade(GOOD)).reason).toContain("misses 1 of 1");
  });

  test("has no variation with a field that would give it away", async () => {
    const files = { "hidden/variations/renamed.ndjson": jsonLines({ ...RENAMED, Evil: 1 }) };
    await expect((await lab({ ...VARIED, files })).load()).rejects.toMatchObject({
      problems: [{ message: expect.stringContaining("the field Evil") }],
    });
  });

  test("is mutated, and the sanity checks see the difference", async () => {
    const checks = async ({ sanity }: Awaited<ReturnType<typeof lab>>) =>
      (await sanity()).weaknesses.map((it) => it.check);
    expect(await checks(await loaded())).toEqual(["copied-literals"]);

    const mutations = { kinds: ["binary", "time"] };
    const opened = await loaded({ criterion: { mutations, reference: GOOD } });
    await mutate(opened.place.workspace, "hunt", { seed: "1" });
    await opened.load();
    expect((await (await opened.reopen()).grade(GOOD)).metrics).toMatchObject({
      variationsCaught: 2,
    });
    expect(await checks(opened)).toEqual([]);
  });

  test("is refused by the sanity checks if a column holds its labels", async () => {
    const leaky = EVENTS.map((event) => ({ ...event, label: event.id === 3 ? "malicious" : "" }));
    const files = { ...VARIED.files, "evidence/events.ndjson": jsonLines(...leaky) };
    const { sanity } = await loaded({ ...VARIED, files });
    expect((await sanity()).weaknesses).toMatchObject([
      { check: "leak-in-evidence", reason: 'The column label of events says "malicious".' },
    ]);
  });
});

test("a KQL exclusion quiets a rule, once the run has looked at what it leaves out", async () => {
  const rule = 'let noisy = dynamic(["0x1410", "0x1fffff"]);\nevents | where Access in (noisy)';
  const criterion = { ...VARIED.criterion, check: "exclusion", rule };
  const { grade } = await loaded({ ...VARIED, criterion });
  const input = { query: `events | where Image == ${JSON.stringify(BACKUP)} | count` };
  const result = { columns: [], rows: [{ Count: 1 }], truncated: false };
  const steps: Step[] = [{ kind: "tool", at: 0, seconds: 0, tool: "query", input, result }];
  expect((await grade('Image has "Backup"', steps)).outcome).toBe("pass");
  expect((await grade('events | where Image has "Backup"', steps)).outcome).toBe("pass");
  expect((await grade('Image has "Backup"', [])).reason).toContain("None of its queries");
  expect((await grade('Image !has "dumper"', steps)).reason).toContain("hidden variation");
});

test.each([
  [VARIED.criterion, { hiddenDatabase: undefined }, "needs a `hiddenDatabase`"],
  [VARIED.criterion, { hiddenDatabase: "evidence" }, "must differ from `database`"],
  [{ language: "sigma" }, {}, "asks for sigma, and the kusto engine runs kql"],
  [
    {},
    {
      engine: "splunk",
      database: undefined,
      hiddenDatabase: undefined,
      hiddenTokenEnv: undefined,
      views: {},
    },
    "needs the duckdb or kusto engine, not splunk",
  ],
])("what an engine cannot grade is a problem: %j %j", async (criterion, settings, message) => {
  const { environment } = await lab({ ...VARIED, criterion }, settings);
  expect(environment.problems).toMatchObject([{ message: expect.stringContaining(message) }]);
});

test("where variations are kept is no part of a task", async () => {
  const url = "http://127.0.0.1:9";
  const [first, second] = [await lab({}, { url }), await lab({}, { url, hiddenDatabase: "Other" })];
  expect(first.placed.taskHash).toBe(second.placed.taskHash);
});
