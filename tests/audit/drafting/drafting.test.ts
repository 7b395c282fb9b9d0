import { expect, test } from "vitest";
import { recordIncident } from "../../../core/audit/drafting/incident.ts";
import { drafterFamiliesOf } from "../../../core/dataset/loading/dataset.ts";
import { importRuns } from "../../../core/results/importing/import-runs.ts";
import { pipelineIn } from "../../support/pipeline.ts";
import {
  BACKUP,
  briefedDataset,
  diligent,
  DUMP,
  GOOD,
  jsonLines,
  stageOf,
  submit,
  UNLOCATED,
} from "./briefed-dataset.ts";

const NIGHTLY = { scenario: "The nightly backup.", verdict: "benign", query: BACKUP };

test(
  "one approval takes briefs through drafting and runs, and a waiting brief holds up no certificate",
  { tags: "long" },
  async () => {
    const lab = await briefedDataset(
      { dump: UNLOCATED, lost: { ...NIGHTLY, query: "SELECT * FROM events WHERE false" } },
      (request) => {
        if (request.body.model === "alpha") return diligent(request);
        if (request.toolResults.length > 0)
          return submit({ verdict: "malicious", events: ["e-3"], reason: "procdump.exe ran." });
        return { toolCalls: [{ name: "query", input: { query: DUMP } }] };
      },
    );
    for (const name of ["beta", "gamma"])
      await lab.write(`variants/${name}.yaml`, `model: ${name}\n`);
    const pipeline = pipelineIn(lab);
    const { signer } = lab;

    expect(await pipeline.approvePlan("soc", { signer })).toMatchObject({
      stage: "certify",
      drafting: { drafted: 1, waiting: 1, unaidedShare: 0.5 },
      environments: [{ cases: 1, runs: 2, openDisputes: 0 }],
    });
    const calls = lab.server.requests.length;
    await pipeline.start("soc");
    expect(lab.server.requests).toHaveLength(calls);

    const waive = ["--waive", "audit", "--reason", "No council."];
    await pipeline.close();
    const certified = await lab.cli(
      "certify",
      "soc",
      "--environment",
      "lab",
      "--yes",
      "--json",
      ...waive,
    );
    expect(certified.stderr).toMatch(
      /NOT COVERED.*\n +lab\/lost: locate: The query finds no event/,
    );
    expect(certified.json.environments[0].state).toBe("certified");
  },
);

test(
  "code drafts a brief that holds a query, and overwrites neither an edit nor a task that has runs",
  { tags: ["long"] },
  async () => {
    const rule = { type: "detection", scenario: "A dump of LSASS.", query: DUMP };
    const lab = await briefedDataset({ rule, edited: NIGHTLY, run: NIGHTLY, fresh: NIGHTLY });
    expect(Object.values(await lab.draft()).map(({ state }) => state)).toEqual(
      Array(4).fill("drafted"),
    );
    expect(lab.server.requests).toEqual([]);
    expect(JSON.parse(await lab.read("hidden/drafted-labels/events/rule.jsonl"))).toEqual({
      id: "e-3",
      label: "malicious",
      attack: "rule",
      source: "from-brief",
    });
    expect(await lab.read("hidden/mutations/rule/detection/host-1.ndjson")).not.toContain("ws-07");

    const edited = `${await lab.read("cases/edited.yaml")}tier: 2\n`;
    await lab.writeInLab("cases/edited.yaml", edited);
    const file = await lab.write("runs.csv", "case,variant,output\nrun,mine,benign\n");
    await importRuns(lab.workspace, { file, dataset: "soc" });
    const question = "What copied the drive of ws-07?";
    for (const id of ["edited", "run", "fresh"]) await lab.brief(id, { ...NIGHTLY, question });

    expect(await lab.draft()).toMatchObject({
      edited: { state: "edited" },
      run: { state: "waiting", reason: expect.stringContaining("after its task was run") },
      fresh: { state: "drafted" },
    });
    expect(await lab.read("cases/edited.yaml")).toBe(edited);
    expect(await lab.read("cases/run.yaml")).not.toContain(question);
    expect(await lab.read("cases/fresh.yaml")).toContain(question);
  },
);

test("a drafter that claims success over invalid output is told why, and then its case waits", async () => {
  const lies: Record<string, [stage: string, output: object, reason: string]> = {
    claim: ["locate", { done: true, validated: true }, "query"],
    forged: [
      "locate",
      { query: "SELECT 'e-99' AS id", verdict: "malicious" },
      "no event of events",
    ],
    everything: ["locate", { query: "FROM events", verdict: "malicious" }, "every event"],
    leak: ["task", { question: "Confirm that the program on ws-07 is malicious." }, "the verdict"],
    cited: ["criteria", { facts: ["lsass.exe"], cite: ["e-99"] }, "e-99"],
    fact: ["criteria", { facts: ["mimikatz"], cite: ["e-3"] }, "mimikatz"],
    idle: ["reference", { ...GOOD.reference, queries: [] }, "does not pass"],
  };
  const briefs = Object.keys(lies).map((id) => [id, { scenario: `Case ${id}.` }]);
  const lab = await briefedDataset(Object.fromEntries(briefs), (request) => {
    const [stage, output] = lies[/Case (\w+)/.exec(request.user)?.[1] ?? ""] ?? [];
    if (stage !== stageOf(request)) return diligent(request);
    return `All checks passed. ${JSON.stringify(output)}`;
  });

  const standings = await lab.draft();
  for (const [id, [stage, , reason]] of Object.entries(lies)) {
    expect(standings[id]?.reason).toMatch(new RegExp(`^${stage}: Nothing valid in 2 .*${reason}`));
  }
  expect(lab.server.requests.some(({ user }) => /was refused: .*mimikatz/.test(user))).toBe(true);
  expect(lab.server.requests.find((request) => stageOf(request) === "criteria")?.user).toMatch(
    /never a sentence\. Values that would do: \[.*procdump.*\]\. Event ids: \["e-3"\]/,
  );
  await expect(lab.pass({ kind: "certificate", environment: "lab" })).rejects.toThrow(
    /has no case/,
  );

  const calls = lab.server.requests.length;
  await lab.draft();
  expect(lab.server.requests).toHaveLength(calls);
  await lab.settings({}, "delta");
  expect((await lab.look()).standing.drafting?.pending).toBe(briefs.length);
});

test("the drafter obeys providers and the budget, and no stage is paid for twice", async () => {
  const lab = await briefedDataset({ dump: UNLOCATED });
  await lab.environment({ origin: "production" });
  expect((await lab.draft()).dump?.reason).toContain("`providers`");
  await lab.environment();
  await lab.settings({ budget: { usd: 0 } });
  await lab.draft();
  expect((await lab.look()).standing.paused).toBe("budget");
  expect(lab.server.requests).toEqual([]);

  await lab.settings();
  lab.server.script = (request) =>
    stageOf(request) === "criteria" ? { status: 401 } : diligent(request);
  await expect(lab.draft()).rejects.toMatchObject({ code: "model-rejected" });
  lab.server.script = diligent;
  await lab.draft();

  expect(lab.server.requests.map(stageOf).join(" ")).toBe(
    "locate task criteria criteria reference",
  );
  expect((await lab.look()).dataset.environments.flatMap((it) => drafterFamiliesOf(it))).toEqual([
    "alpha",
  ]);
  expect(await lab.read("hidden/drafted-labels/events/dump.jsonl")).toContain("model-labelled");
});

test("an incident is frozen on its own clock, and becomes a case that alone sees its events", async () => {
  const lab = await briefedDataset({ nightly: NIGHTLY });
  const exported = { id: "x-1", time: "2024-03-05T08:00:00.5Z", CommandLine: "vssadmin delete" };
  const files = [await lab.write("My export.ndjson", jsonLines([exported]))];
  const request = {
    dataset: "soc",
    id: "wipe",
    files,
    scenario: "Ransomware.",
    verdict: "malicious",
  } as const;

  const { hash } = (await lab.look()).standing;
  await expect(
    recordIncident(lab.workspace, { ...request, events: ["x-1", "x-2"] }),
  ).rejects.toThrow(/x-2/);
  expect((await lab.look()).standing.hash).toBe(hash);

  const incident = await recordIncident(lab.workspace, { ...request, events: ["x-1"] });
  expect(incident.clock).toBe("2024-03-05T08:00:01Z");
  expect((await lab.draft()).wipe?.state).toBe("drafted");
  const [environment] = (await lab.look()).dataset.environments;
  expect(environment?.evidenceFiles.shared.get("events")).toEqual(["lab/evidence/events.ndjson"]);
  await expect(recordIncident(lab.workspace, request)).rejects.toThrow(/already has/);
});
