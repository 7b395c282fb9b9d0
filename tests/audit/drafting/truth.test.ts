import { expect, test } from "vitest";
import { withValidatedEvidence } from "../../../core/grading/loading/validate-evidence.ts";
import { briefedDataset, diligent, DUMP, jsonLines, stageOf, submit } from "./briefed-dataset.ts";
import { draftedCases, reporter } from "./investigators.ts";

const event = (at: number, more: object = {}) => ({
  id: `e-${at}`,
  time: "2024-03-01T10:00:00Z",
  ...{ host: `ws-${at % 7}`, user: `u${at % 9}`, image: "notepad.exe", level: "1", ...more },
});
const BACKGROUND = Array.from({ length: 120 }, (_, at) => event(at));
const ATTACK = ["procdump.exe", "nanodump.exe", "sharpdump.exe"].map((image, at) =>
  event(200 + at, { host: "ws-77", user: "mallory", image }),
);
const FOUND = "SELECT * FROM events WHERE user = 'mallory'";
const KNOWN = { scenario: "Memory was dumped.", verdict: "malicious", query: FOUND };

async function labWith(briefs: Record<string, object>, events: object[], script = diligent) {
  const lab = await briefedDataset(briefs, script);
  await lab.writeInLab("evidence/events.ndjson", jsonLines(events));
  return lab;
}

test("a drafted triage passes a narrow query, and no agent that is silent, dumps or stops at the alert", async () => {
  const lone = { ...KNOWN, query: "SELECT * FROM events WHERE id = 'e-200'" };
  const lab = await labWith({ dumps: KNOWN, lone }, [...BACKGROUND, ...ATTACK]);
  await lab.draft();
  const cases = await draftedCases(lab);
  expect(cases.criteriaOf("dumps").filter(({ check }) => check === "fact")).toMatchObject([
    { id: "fact", values: [["nanodump.exe"], ["sharpdump.exe"]] },
    { id: "report", values: [["mallory"], ["ws-77"], ["procdump.exe"]] },
  ]);

  const agent = (query: string, words?: string) => reporter(query, "id", "malicious", words);
  const events = ATTACK.map(({ id }) => id);
  expect(
    await cases.missed("dumps", {
      careful: agent("SELECT id, host, user, image FROM events WHERE host = 'ws-77'"),
      nameless: agent("SELECT id, image FROM events WHERE host = 'ws-77'"),
      silent: agent(FOUND, "I had a look."),
      alert: agent("SELECT * FROM events WHERE id = 'e-200'"),
      pastes: {
        query: "SELECT * FROM events",
        reply: (reason) => JSON.stringify({ verdict: "malicious", events, reason }),
      },
    }),
  ).toEqual({
    careful: [],
    nameless: ["report"],
    silent: ["fact", "report"],
    alert: ["fact", "citations"],
    pastes: ["fact"],
  });

  // One event leaves nothing else to find, and both the case and `sanity` say so.
  expect(await lab.read("cases/lone.yaml")).toContain("nothing that the alert's row does not");
  expect((await cases.sanity()).warnings).toMatchObject([
    { case: "lone", check: "alert-row-only" },
  ]);
});

test(
  "a rule that catches one of a brief's three tools does not pass",
  { tags: ["long"] },
  async () => {
    const lab = await labWith(
      {
        rule: {
          ...KNOWN,
          type: "detection",
          query: "SELECT * FROM events WHERE image <> 'notepad.exe' AND level = '1'",
        },
      },
      [...BACKGROUND, ...ATTACK],
    );
    await lab.draft();
    const labels = (await lab.read("hidden/drafted-labels/events/rule.jsonl")).trim().split("\n");
    expect(labels.map((line) => JSON.parse(line).attack)).toEqual([
      "rule/procdump",
      "rule/nanodump",
      "rule/sharpdump",
    ]);
    const one = "SELECT * FROM events WHERE image NOT IN ('notepad.exe', 'nanodump.exe')";
    const missed = await (
      await draftedCases(lab)
    ).missed("rule", { one: { query: one, reply: () => one } });
    expect(missed).toEqual({ one: ["detection"] });
  },
);

test("a model's facts are refused if any result or the alert's row holds them", async () => {
  const question = "An alert was raised on event e-200. Look into it.";
  const briefs = { one: { scenario: "1", question }, seen: { scenario: "mallory", question } };
  const lab = await labWith(briefs, [...BACKGROUND, ...ATTACK], (request) =>
    stageOf(request) === "locate"
      ? submit({ query: FOUND, verdict: "malicious" })
      : submit({ facts: [/Scenario: (\w+)/.exec(request.user)?.[1]], cite: ["e-201"] }),
  );
  expect(await lab.draft()).toMatchObject({
    one: { reason: expect.stringContaining('Almost any result holds "1"') },
    seen: { reason: expect.stringContaining(`own row holds "mallory"`) },
  });
});

test("ids that are unset, unknown, missing or repeated are told before the plan is signed", async () => {
  const twice = [event(1), event(1), event(2), event(2, { user: "other" })];
  const lab = await labWith({ dump: { ...KNOWN, query: DUMP } }, [
    ...twice,
    event(3, { id: null }),
  ]);
  async function warnings(table: object) {
    await lab.environment({ tables: { events: { files: ["evidence/**"], ...table } } });
    const found = await withValidatedEvidence(lab.workspace, (await lab.look()).dataset);
    return found.warnings.map(({ message }) => message);
  }
  expect(await warnings({ id: "id" })).toEqual([
    expect.stringContaining("id is missing from 1 event"),
    expect.stringContaining("2 events that are not alike have the id e-2"),
  ]);
  expect(await warnings({})).toEqual([expect.stringContaining("one table with an `id`")]);
  expect(await warnings({ id: "uid" })).toEqual([
    expect.stringContaining("uid, which its files lack"),
  ]);
  expect(await warnings({ id: ["host", "user"] })).toEqual([]);
});
