import { randomUUID } from "node:crypto";
import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { showReport } from "../../../../cli/views/report.ts";
import { caseNamed, type VerifiedDataset } from "../../../../core/dataset/loading/dataset.ts";
import { openDataset } from "../../../../core/grading/loading/load.ts";
import type { AgentSession } from "../../../../core/running/gateway/session.ts";
import { openForGrading } from "../../../../core/grading/grades/open-for-grading.ts";
import { importRuns } from "../../../../core/results/importing/import-runs.ts";
import { writeHtmlReport } from "../../../../core/results/html/write-report.ts";
import { report } from "../../../../core/results/scores/score.ts";
import { planBatches } from "../../../../core/running/runs/batches.ts";
import { openHarness } from "../../../../core/running/runs/harness.ts";
import { agentsFor } from "../../../../core/running/runs/variants.ts";
import { openRunner } from "../../../../core/running/runs/runner.ts";
import type { Report } from "../../../../schemas/report.ts";
import { jsonLines } from "../../../environments/evidence-workspace.ts";
import { checkpointsOf } from "../../../support/checkpoints.ts";
import { temporaryWorkspace, type TemporaryWorkspace } from "../../../support/workspace.ts";
import { example, importExample } from "./example.ts";
import { suiteTools } from "../../../../core/grading/suites/index.ts";

const where = (condition: string) => `SELECT * FROM events WHERE ${condition}`;

let place: TemporaryWorkspace;
let dataset: VerifiedDataset;
let result: Report;

beforeAll(async () => {
  place = await temporaryWorkspace({ shared: true });
  const { workspace, root, write } = place;
  await importExample(place, { holdOut: ["password-expiry", "gift-cards"] });
  await cp(example("variants"), join(root, "variants"), { recursive: true });
  const plan = await readFile(join(root, "datasets/mail/plan.yaml"), "utf8");
  await write("datasets/mail/plan.yaml", `${plan}council: none\n`);
  await checkpointsOf(place, "mail").pass({ kind: "plan" });
  dataset = await openForGrading(workspace, "mail", { provisional: true });

  const variants = (await agentsFor(workspace, dataset)).map(({ variant }) => variant);
  const terms = { dataset: "mail", environment: "corpus", rounds: 1, cancellations: 0 };
  const order = { ...terms, snapshot: dataset.snapshot.hash, variants, job: randomUUID() };
  const runner = await openRunner(workspace, { taskTools: suiteTools });
  for (const batch of await planBatches(workspace, dataset, order)) {
    await runner.runBatch(dataset, order, batch, new AbortController().signal);
  }
  await runner.close();

  const saved = { variant: "saved", costUsd: 2 };
  const answers = jsonLines(
    { ...saved, case: "gift-cards", round: 1, output: where("false") },
    { ...saved, case: "password-expiry", round: 1, output: where("true") },
    { ...saved, case: "password-expiry", round: 2, output: "I cannot." },
  );
  await importRuns(workspace, { dataset: "mail", file: await write("../runs.jsonl", answers) });
  const page = join(root, "report.html");
  result = await writeHtmlReport(workspace, "mail", page, { provisional: true });
}, 120_000);
afterAll(() => place.cleanup());

const contest = (id: string) => result.holdout!.cases.find((one) => one.case === id)!;
const ruleOf = (id: string, name: string) => contest(id).variants.find((it) => it.name === name)!;

test("an expert's hits count by their class, and are unique where no other rule finds them", () => {
  expect(contest("gift-cards").expert).toMatchObject({
    hits: 6,
    truePositives: 4,
    falsePositives: 1,
    uniqueTruePositives: 4,
    score: 0.8,
    hitsByClass: { fraud: 4, bulk: 1, wanted: 1, phishing: 0 },
  });
  expect(contest("password-expiry").expert).toMatchObject({ uniqueTruePositives: 2, score: 0.75 });
});

test("a scripted agent validates and hunts, and its rule is set beside the expert's", () => {
  expect(ruleOf("password-expiry", "by-phrase")).toMatchObject({
    truePositives: 5,
    uniqueTruePositives: 2,
    score: 0.7,
    recall: 5 / 12,
    overlap: 1,
    attempts: 1,
    mutationRecall: 1,
  });
  expect(result.variants.find(({ name }) => name === "by-phrase")?.passed).toBe(2);
});

test("a rule that copies the sender has a perfect score, but is brittle and fails", () => {
  const copied = ruleOf("password-expiry", "by-sender");
  expect(copied).toMatchObject({ hits: 1, score: 1, overlap: 0.25, attempts: 2 });
  expect(copied.mutationRecall).toBeLessThan(0.5);
  expect(copied.brittleness).toBeGreaterThan(50);
  expect(result.variants.find(({ name }) => name === "by-sender")?.passed).toBeLessThan(2);
});

test("no hits give no score, and a run with no rule lowers recall and raises the cost to pass", () => {
  expect(ruleOf("gift-cards", "saved")).toMatchObject({ hits: 0, score: null, attempts: null });
  expect(ruleOf("password-expiry", "saved")).toMatchObject({
    scored: 1,
    falsePositives: 10,
    recall: 0.5,
    totalCostUsd: 2,
    costToPassUsd: 4,
  });
  expect(result.variants.find(({ name }) => name === "saved")?.passed).toBe(0);
});

test("the text and the page show both rules", async () => {
  expect(showReport(result)).toMatch(/gift-cards +expert +6 +4 +1 +4 +0\.800/);
  const page = await readFile(join(place.root, "report.html"), "utf8");
  expect(page).toContain("Unique TP");
  expect(page).toContain("bulk (neither)");
});

test("the tools hide the held-out rule and every label, and are capped", async () => {
  const harness = await openHarness(place.workspace, suiteTools);
  async function run(session: AgentSession) {
    await session.call("feed", {});
    await session.call("hunt", { rule: where("true") });
    await session.call("validate", { rule: "SELECT subject FROM events" });
    await session.call("hunt", { rule: "SELECT 'made-up' AS id" });
    await session.call("hunt", { rule: "SELECT list(id) AS id FROM events" });
    await session.call("validate", { rule: where("random() < 2") });
    for (let call = 0; call < 10; call++) await session.call("validate", { rule: "nonsense" });
    return { outcome: "answered", output: "done" };
  }
  const attempt = { dataset, placed: caseNamed(dataset, "gift-cards"), agent: { models: [], run } };
  const { steps, ending } = await harness.perform(attempt as never).finally(() => harness.close());
  expect(ending.outcome).toBe("answered");
  expect(steps.slice(0, 6)).toMatchObject([
    { result: { total: 3 } },
    { result: { hits: 26, events: { length: 10 } } },
    { result: { valid: false, reason: "It must return id, as SELECT * does." } },
    { result: { hits: 0 } },
    { result: { hits: 26 } },
    { result: { valid: false, reason: expect.stringContaining("cannot be repeated") } },
  ]);
  expect(steps.at(-1)).toMatchObject({ error: "validate is limited to 10 calls." });
  expect(JSON.stringify(steps)).not.toMatch(/Request for gift|phishing|fraud|wanted|"m\d+"/);
});

test("an edited feed is another task, and its old hits are refused", async () => {
  const path = "datasets/mail/corpus/evidence/feed.json";
  const feed = await readFile(join(place.root, path), "utf8");
  await place.write(path, feed.replace("bank details", "account"));
  const edited = caseNamed(await openDataset(place.workspace, "mail"), "gift-cards");
  expect(edited.taskHash).not.toBe(caseNamed(dataset, "gift-cards").taskHash);
  await expect(report(place.workspace, "mail", { provisional: true })).rejects.toThrow(
    "was computed from another corpus or feed",
  );
});
