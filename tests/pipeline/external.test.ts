import { cp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { allCases } from "../../core/dataset/cases.ts";
import { describeTruths } from "../../core/grading/wording.ts";
import { listDisputes } from "../../core/audit/disputes/list-disputes.ts";
import { auditEnvironment } from "../../core/audit/disputes/audit-environment.ts";
import { newestAudit } from "../../core/base/records/audits.ts";
import { caseNamed, environmentNamed } from "../../core/dataset/loading/dataset.ts";
import { withEvidence } from "../../core/environments/evidence/evidence.ts";
import { keptDatasets } from "../../core/grading/loading/kept.ts";
import { collectAudit, fileAudit } from "../../core/pipeline/kits/audits.ts";
import { packDatasetKit, withKit } from "../../core/pipeline/kits/kit.ts";
import { citeQuery } from "../../core/pipeline/resolving/evidence.ts";
import { openWorkspace } from "../../core/base/workspace/workspace.ts";
import { keepSnapshot, takeSnapshot } from "../../core/dataset/integrity/snapshot.ts";
import { pinnedSnapshot } from "../../core/dataset/integrity/verify.ts";
import { importEvidence } from "../../core/environments/importing/import-evidence.ts";
import { gradeDataset } from "../../core/grading/grades/grade-dataset.ts";
import { openForGrading } from "../../core/grading/grades/open-for-grading.ts";
import { openDataset } from "../../core/grading/loading/load.ts";
import { mutate } from "../../core/grading/labelling/mutate.ts";
import { pushPin } from "../../core/pipeline/checkpoints/accept.ts";
import { resolveCases } from "../../core/pipeline/resolving/resolve.ts";
import {
  describeTables,
  readDisputedDataset,
  reviewCase,
} from "../../core/pipeline/resolving/review.ts";
import { importRuns } from "../../core/results/importing/import-runs.ts";
import { briefedDataset, jsonLines } from "../audit/drafting/briefed-dataset.ts";
import { run, temporaryWorkspace, type TemporaryWorkspace } from "../support/workspace.ts";

const SECRET = "NotARealOne2020";
const VALUES = /NotARealOne|someone|net\.exe|\bcalc\b|event-[a-c]|WrongGuess/i;
const SEAL = /^withheld:1:[0-9a-f]{64}$/;
const MAPPED = "SELECT * FROM events WHERE CommandLine ILIKE 'net use%'";
const SEALED = "datasets/soc/lab/evidence/.sealed";

const git = async (root: string, ...args: string[]) =>
  (await run("git", args, { cwd: root, env: process.env })).stdout;

async function externalLab() {
  const lab = await briefedDataset({
    det: { type: "detection", scenario: "A share is mapped.", query: MAPPED },
    t: { scenario: "A share was mapped.", verdict: "malicious", query: MAPPED },
  });
  await lab.write("datasets/soc/plan.yaml", "goal: Triage.\nenvironments: [lab]\ncouncil: none\n");
  await lab.environment({ external: ["evidence/*"] });
  await lab.writeInLab(
    "evidence/events.ndjson",
    jsonLines([
      { id: "event-a", Image: "C:\\x\\net.exe", CommandLine: `net use /user:someone ${SECRET}` },
      { id: "event-b", Image: "C:\\x\\calc.exe", CommandLine: "calc" },
      { id: "event-c", Image: "C:\\x\\cmd.exe", CommandLine: "cmd" },
    ]),
  );
  await lab.writeInLab(
    "cases/typed.yaml",
    "id: typed\ntask: { input: What was typed? }\ntruth:\n  criteria: [{ check: exact, expected: nothing }]\n",
  );
  return lab;
}

async function importWrongAnswers({ workspace, write }: TemporaryWorkspace) {
  const answers = ["alpha", "beta", "gamma"].map((variant) => ({
    case: "typed",
    variant,
    output: "WrongGuess",
  }));
  const file = await write("../runs.jsonl", jsonLines(answers));
  await importRuns(workspace, { dataset: "soc", file });
}

async function commitAll(root: string) {
  await git(root, "add", "--all");
  await git(root, "-c", "user.name=M", "-c", "user.email=m@example.com", "commit", "-m", "All");
}

test("no value of external evidence is committed, from drafting to the pin", async () => {
  const lab = await externalLab();
  const { root, workspace, signer } = lab;
  expect(await lab.draft()).toMatchObject({ det: { state: "drafted" }, t: { state: "drafted" } });
  await mutate(workspace, "soc", { seed: "2" });
  await importWrongAnswers(lab);
  const { resolutions } = await resolveCases(
    workspace,
    "soc",
    [
      { case: "det", action: "label", event: "event-b", value: "benign", reason: "calc is fine." },
      {
        case: "typed",
        action: "correct",
        value: SECRET,
        reason: `It was "${SECRET}".`,
        query: `SELECT *, '${SECRET}' FROM events`,
      },
    ],
    { signer },
  );
  expect(resolutions).toMatchObject([{ event: "event-b" }, { value: SECRET }]);
  await commitAll(root);

  // With the values here, all reads as if nothing were sealed.
  const here = await readDisputedDataset(workspace, "soc");
  expect(reviewCase(here, "t").content?.task.input).toContain("whose id is event-a.");
  expect(JSON.stringify(reviewCase(here, "t").content?.truth)).toContain("net.exe");
  expect(reviewCase(here, "typed")).toMatchObject({
    content: { truth: { criteria: [{ expected: SECRET }] } },
    dispute: { reason: expect.stringMatching(/"WrongGuess"/i) },
    resolutions: [{ holds: true, value: SECRET, reason: `It was "${SECRET}".` }],
  });

  // A clone has neither, and still decides the dispute.
  const clone = join(lab.folder, "clone");
  await git(root, "clone", ".", clone);
  const auditor = await openWorkspace(clone);
  onTestFinished(() => auditor.close());
  const withheld = await listDisputes(auditor, "soc", { all: true });
  expect(withheld).toMatchObject({ hash: here.list.hash, environments: [{ audit: "recorded" }] });
  expect(withheld.disputes).toMatchObject([
    {
      case: "typed",
      state: here.list.disputes[0].state,
      keys: [{ expected: expect.stringMatching(SEAL) }],
      answers: [{ answer: expect.stringMatching(SEAL), runs: 3 }],
    },
  ]);
  expect(reviewCase(await readDisputedDataset(auditor, "soc"), "t").hasTables).toBe(false);
  const [held] = (await listDisputes(workspace, "soc", { case: "typed" })).disputes;
  expect(held.truth?.criteria[0].text).toContain(SECRET);
  expect(withheld.disputes[0].truth?.criteria[0].text).toContain("(withheld)");
  const { dataset: cloned } = await readDisputedDataset(auditor, "soc");
  const truths = await describeTruths(auditor, cloned, allCases(cloned));
  expect(truths.get("t")?.events?.[0].text).toMatch(/^Withheld: the evidence is external/);
  const sources = ["https://example.com/notes"];
  const decided = await resolveCases(
    auditor,
    "soc",
    [
      { case: "typed", action: "also-accept", value: "a password", reason: "Fair.", sources },
      { case: "t", action: "keep", reason: "Right." },
    ],
    { signer },
  );
  expect(decided.environments).toMatchObject([{ openDisputes: 0 }]);
  await commitAll(clone);
  await git(root, "pull", clone);
  const pulled = await readDisputedDataset(workspace, "soc");
  expect(pulled.list.hash).toBe(decided.hash);
  expect(reviewCase(pulled, "typed")).toMatchObject({
    content: { truth: { criteria: [{ expected: SECRET, accept: ["a password"] }] } },
    resolutions: [{ holds: true }, { holds: true, was: SECRET }],
  });

  await lab.audit();
  const waive = ["disputes", "audit", "rounds", "sanity"] as const;
  await lab.pass({ kind: "certificate", environment: "lab", waive, reason: "A test." });
  await lab.pass({ kind: "pin" });
  await pushPin(workspace, (await lab.look()).dataset);
  await commitAll(root);
  const history = await git(root, "log", "--all", "--patch", "--text");
  expect(history).toContain('"kind": "certificate"');
  expect(history).toContain("hidden/mutations/det/");
  expect(history.split("\n").filter((line) => VALUES.test(line))).toEqual([]);
  await gradeDataset(workspace, await openForGrading(workspace, "soc@v1", {}), {});

  // The evidence alone can be queried but grades nothing, and an altered value is refused.
  const [name] = (await readdir(join(root, SEALED))).filter((it) => it.length === 64);
  await cp(join(root, SEALED), join(clone, "kept"), { recursive: true });
  await rm(join(root, SEALED), { recursive: true });
  await expect(openForGrading(workspace, "soc", {})).rejects.toMatchObject({
    code: "changed",
    problems: expect.arrayContaining([
      expect.objectContaining({ code: "withheld", path: "datasets/soc/lab/cases/typed.yaml" }),
    ]),
  });
  const bare = await openDataset(workspace, "soc");
  const cited = await withEvidence(workspace, (evidence) =>
    citeQuery(evidence, bare, caseNamed(bare, "t"), MAPPED),
  );
  expect(cited.result.rows).toMatchObject([{ id: "event-a" }]);
  const withoutEvidence = (await readDisputedDataset(auditor, "soc")).dataset;
  await expect(describeTables(auditor, withoutEvidence, "t")).rejects.toMatchObject({
    code: "changed",
    hint: expect.stringContaining("Copy the external evidence"),
  });
  await cp(join(clone, "kept"), join(root, SEALED), { recursive: true });
  await openForGrading(workspace, "soc", {});
  await writeFile(join(root, SEALED, name), '{"version":1,"value":"other"}\n');
  await expect(pinnedSnapshot(workspace, "soc")).rejects.toThrow(name);
  await expect(openDataset(workspace, "soc")).rejects.toThrow("sealed value that was altered");
});

test(
  "a worker with no checkout audits the values, and its audit is sealed when it is filed",
  { tags: ["long"] },
  async () => {
    const lab = await externalLab();
    const { root, workspace } = lab;
    await lab.draft();
    await importWrongAnswers(lab);
    const dataset = await openDataset(workspace, "soc");
    await keepSnapshot(await workspace.store(), dataset.snapshot);
    const ref = { dataset: "soc", environment: "lab", snapshot: dataset.snapshot.hash };
    const worker = { ...workspace, root: join(lab.folder, "no-checkout") };
    const kit = await packDatasetKit(workspace, dataset, { auditsOf: "lab" });
    const collected = await withKit(worker, kit, async (unpacked) => {
      const kept = await keptDatasets(worker).openApproved(ref, unpacked);
      expect(caseNamed(kept, "t").content.task.input).toContain("event-a");
      return collectAudit(unpacked, ref, () =>
        auditEnvironment(unpacked, kept, environmentNamed(kept, "lab"), {}),
      );
    });
    await fileAudit(workspace, dataset, "lab", collected!);
    await fileAudit(workspace, dataset, "lab", collected!);

    expect(await readdir(join(root, "certifications/soc/audits/lab"))).toHaveLength(1);
    const audit = await newestAudit(workspace, "soc", "lab");
    expect(JSON.stringify(audit)).toMatch(/WrongGuess/i);
    const next = await packDatasetKit(workspace, dataset, { auditsOf: "lab" });
    expect(await withKit(worker, next, (it) => newestAudit(it, "soc", "lab"))).toEqual(audit);
    await commitAll(root);
    expect(await git(root, "log", "--patch", "--text")).not.toMatch(VALUES);
  },
);

test("a label can be added where drafting wrote the only labels", { tags: ["long"] }, async () => {
  const lab = await externalLab();
  await lab.environment();
  await lab.draft();
  const request = { case: "det", action: "label", event: "event-b", reason: "Fine." } as const;
  const label = (value: string) =>
    resolveCases(lab.workspace, "soc", [{ ...request, value }], { signer: lab.signer });

  const { files } = await label("benign");
  expect(await readFile(join(lab.root, files[0]), "utf8")).toBe(
    '{"id":"event-b","label":"benign"}\n',
  );
  const { resolutions } = await label("malicious");
  expect(resolutions).toMatchObject([{ was: "benign", value: "malicious" }]);
});

test("git ignores just the files that a glob names, even if git has no such glob", async () => {
  const { root, workspace, write } = await temporaryWorkspace();
  await write("datasets/d/plan.yaml", "goal: Ignore.\nenvironments: [e]\n");
  await write("datasets/d/e/environment.yaml", 'external: ["evidence/*.{csv,tsv}", hidden/raw/]');
  for (const path of ["evidence/a [1].csv", "evidence/b.tsv", "evidence/c.json", "hidden/raw/d"])
    await write(`datasets/d/e/${path}`, "x");

  await takeSnapshot(workspace, "d");
  const rules = await readFile(join(root, ".gitignore"), "utf8");
  await takeSnapshot(workspace, "d");
  expect(await readFile(join(root, ".gitignore"), "utf8")).toBe(rules);
  await git(root, "add", "--all");
  expect(await git(root, "ls-files", "datasets/d/e")).toBe(
    "datasets/d/e/environment.yaml\ndatasets/d/e/evidence/c.json\n",
  );
});

test("git ignores evidence from the moment that it is imported as external", async () => {
  const { root, workspace, write } = await temporaryWorkspace();
  const row = { time: "2024-03-01T10:00:00Z", CommandLine: `net use /user:someone ${SECRET}` };
  const files = [await write("../events.ndjson", jsonLines([row]))];
  await importEvidence(workspace, { dataset: "d", environment: "e", files, external: true });

  await commitAll(root);
  const history = await git(root, "log", "--patch");
  expect(history).toContain("datasets/d/e/environment.yaml");
  expect(history).not.toMatch(VALUES);
});
