// The fixture holds what release 0.1 wrote in release-journey.ts. Never make it anew.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { listDisputes } from "../../core/audit/disputes/list-disputes.ts";
import { openDataset } from "../../core/grading/loading/load.ts";
import { verifyResults } from "../../core/results/exporting/statement/verify-results.ts";
import { grade } from "../../core/grading/grades/grade.ts";
import { importRuns } from "../../core/results/importing/import-runs.ts";
import { readRowOrders } from "../../core/dataset/importing/row-order.ts";
import { findKeptSnapshot } from "../../core/dataset/integrity/snapshot.ts";
import { verifyDataset } from "../../core/grading/loading/verify-dataset.ts";
import { allJudgeCertificates } from "../../core/grading/judges/certificates.ts";
import { loadJudge } from "../../core/grading/judges/load.ts";
import { readExamples } from "../../core/grading/judge-testing/examples.ts";
import { readTestRecords } from "../../core/grading/judge-testing/test-records.ts";
import { withKit } from "../../core/pipeline/kits/kit.ts";
import { newestPrediction } from "../../core/grading/grades/check-prediction.ts";
import { readRecords } from "../../core/base/records/statements.ts";
import { readTrust } from "../../core/base/records/trust.ts";
import { report } from "../../core/results/scores/score.ts";
import { agentsFor } from "../../core/running/runs/variants.ts";
import { datasetStatus } from "../../core/pipeline/standing/status.ts";
import { listReplies } from "../../core/base/store/inventory.ts";
import { packageFile } from "../../core/base/system/package-files.ts";
import { fileLog } from "../../core/results/traces/find-logs.ts";
import { checkStore } from "../../core/pipeline/upkeep/check-store.ts";
import type { Workspace } from "../../core/base/workspace/workspace.ts";
import { BlindAnswer, Opinion } from "../../schemas/council.ts";
import { StoredStage } from "../../schemas/drafting.ts";
import { ResultLine } from "../../schemas/export.ts";
import { SeatReply } from "../../schemas/judge.ts";
import { hasPostgres, startPostgres } from "../support/postgres.ts";
import { readLog } from "../results/traces/read-log.ts";
import { openFixture } from "./open-fixture.ts";
import { readJsonLines } from "./release-journey.ts";

const NAME = "release-0.1";
const hash = "9ed67af5059f10081f58473c02c4e0d0cade084af1c02182e5a9578d1664a741";
const fixture = (path: string) => packageFile("tests", "fixtures", NAME, path);
const openClone = () => openFixture(NAME, { withStore: false });

/** Both variants pass the judged case and miss the attack. */
const SCORES = ["beta", "gamma"].map((name) => ({ name, runs: 2, passed: 1 }));

async function expectWholeStore(workspace: Workspace) {
  const store = await workspace.store();
  expect(await checkStore(store)).toMatchObject({ checked: { runs: 4, logs: 1 }, damaged: [] });
  expect((await findKeptSnapshot(store, "soc", hash))?.hash).toBe(hash);
  // The checks were mended since, and the judge's stored replies are read again.
  expect(await grade(workspace, "soc", {})).toMatchObject({ graded: 4, reused: 0, flips: [] });
  expect(await grade(workspace, "soc", {})).toMatchObject({ graded: 0, flips: [] });
  expect((await report(workspace, "soc", {})).variants).toMatchObject(SCORES);
  expect((await store.spending()).usd).toBeCloseTo(0.17);

  const agents = await agentsFor(workspace, await openDataset(workspace, "soc"));
  const hashesOf = (variants: { hash: string }[]) => variants.map((it) => it.hash).sort();
  expect(hashesOf(agents.map(({ variant }) => variant))).toEqual(
    hashesOf(await store.variants("soc")),
  );

  const replies = { seat_replies: SeatReply, council_notes: Opinion.or(BlindAnswer.strict()) };
  for (const table of ["seat_replies", "council_notes"] as const) {
    const parsed = [];
    for await (const page of listReplies(store.tables, table))
      parsed.push(...page.map(({ json }) => replies[table].parse(JSON.parse(json))));
    expect(parsed.length).toBeGreaterThanOrEqual(4);
  }

  const kit = await readFile(fixture("kit.txt"), "utf8");
  const { pin } = await withKit(workspace, kit, (unpacked) => loadJudge(unpacked, "strict"));
  expect(await allJudgeCertificates(workspace)).toMatchObject([{ pin }]);
}

test("a clone made by release 0.1 verifies, with every record in force", async () => {
  const clone = await openClone();
  expect(await verifyDataset(clone, "soc")).toMatchObject({ ok: true, hash, version: 1 });
  const { statements, problems } = await readRecords(clone, "soc");
  expect(problems).toEqual([]);
  expect(statements.map(({ kind }) => kind).join(" ")).toBe(
    "rejection plan resolution certificate certificate pin",
  );
  expect(await readTrust(clone)).toMatchObject({
    retirements: [{ retired: "auditor@example.com" }],
    revocations: [{ revoked: "careless@example.com" }],
  });
  expect((await listDisputes(clone, "soc", { all: true, case: "dump" })).disputes).toMatchObject([
    {
      council: { outcome: "agreed", finding: "shared-agent-failure" },
      resolutions: [{ action: "keep", signer: "auditor@example.com" }],
    },
  ]);
  expect(await readTestRecords(clone)).toMatchObject([{ judge: "strict", results: { length: 4 } }]);
  expect(await readExamples(join(clone.root, "judges/examples/soc.jsonl"))).toMatchObject([
    { label: "pass", reference: "Revoke" },
  ]);
  const { snapshot } = await openDataset(clone, "soc");
  expect((await readRowOrders(snapshot)).get("keys")?.get(1)).toBe("leak");
});

test("its local store opens whole, and nothing is drafted, run, audited or judged again", async () => {
  const workspace = await openFixture(NAME);
  expect(await datasetStatus(workspace, "soc")).toMatchObject({
    stage: "pinned",
    drafting: { drafted: 1, pending: 0 },
    environments: [{ needsAudit: false }, { needsAudit: false }],
  });
  expect(await newestPrediction(workspace, "soc")).toMatchObject({
    flips: [{ case: "dump", variant: "beta", to: "passed" }],
  });
  const stages = await readdir(fixture("state/drafts"));
  expect(stages).toHaveLength(4);
  for (const name of stages)
    StoredStage.parse(JSON.parse(await readFile(fixture(`state/drafts/${name}`), "utf8")));
  await expectWholeStore(workspace);
});

test.skipIf(!hasPostgres)("its store on PostgreSQL opens whole", async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.cleanup);
  await postgres.query(await readFile(fixture("postgres.sql"), "utf8"));
  vi.stubEnv("GROUNDSEAL_STORE_URL", postgres.url);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expectWholeStore(await openClone());
});

test("its exported runs bear out its signed results in a clone", async () => {
  const clone = await openClone();
  const file = fixture("exports/runs.jsonl");
  expect(await importRuns(clone, { dataset: "soc", file })).toMatchObject({ imported: 4 });
  expect(await verifyResults(clone, fixture("exports/signed-results.json"))).toMatchObject({
    ok: true,
    claims: { datasetHash: hash },
  });
});

test("its exported results and traces are read back", async () => {
  const lines = await readJsonLines(fixture("exports/results.jsonl"));
  expect(lines.map((line) => ResultLine.parse(line).datasetHash)).toEqual(Array(4).fill(hash));
  for (const format of ["otlp", "atif"]) {
    const { trace } = await readLog(await fileLog(fixture(`exports/${format}.json`)));
    expect(trace).toMatchObject({ caseId: "dump", round: 1, outcome: "answered" });
  }
});
