import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { openDataset } from "../../../core/grading/loading/load.ts";
import { grade } from "../../../core/grading/grades/grade.ts";
import { importCases } from "../../../core/grading/importing/import-cases.ts";
import { importRuns } from "../../../core/results/importing/import-runs.ts";
import { verifyDataset } from "../../../core/grading/loading/verify-dataset.ts";
import { certifyJudge } from "../../../core/grading/judge-testing/certify-judge.ts";
import { report } from "../../../core/results/scores/score.ts";
import { datasetStatus } from "../../../core/pipeline/standing/status.ts";
import { openWorkspace } from "../../../core/base/workspace/workspace.ts";
import { showReport } from "../../../cli/views/report.ts";
import { compare } from "../../../core/results/comparing/compare.ts";
import { decideGate } from "../../../core/results/comparing/gate.ts";
import { cautionsOf } from "../../../core/results/scores/cautions.ts";
import type { Side } from "../../../schemas/comparison.ts";
import { criterionKey } from "../../../core/grading/criteria/criterion-key.ts";
import { replyKey } from "../../../core/grading/judges/judgement.ts";
import { questionText } from "../../../core/grading/judges/prompt.ts";
import { questionOf } from "../../../core/grading/run-checks/judge.ts";
import type { JudgeCriterion } from "../../../schemas/criteria/judge.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { Report } from "../../../schemas/report.ts";
import { examplesOf, jsonLines } from "../judge-testing/judged-workspace.ts";
import { pipelineIn } from "../../support/pipeline.ts";
import { askForNoCouncil } from "../../support/small-dataset.ts";
import { courtroom, says } from "./courtroom.ts";

const CASES = "default/cases/essays.jsonl";

/** Two cases and two variants. The judge passes what is sound, unless it is asked for rhyme. */
async function essays() {
  const place = await courtroom(({ user }) =>
    says(/sound/.test(user) && !/rhyme/.test(user) ? "pass" : "fail"),
  );
  const { workspace, write, root } = place;
  const file = await write("../essays.csv", "id,input,expected\n1,Why?,Because\n2,How?,Thus\n");
  await importCases(workspace, { dataset: "essays", file, check: "judge" });
  await askForNoCouncil(workspace, "essays");
  await importRuns(workspace, {
    dataset: "essays",
    file: await write("../runs.csv", "case,alpha,beta\n1,sound,wrong\n2,sound,also sound\n"),
    wide: true,
    families: new Map([
      ["alpha", "first"],
      ["beta", "second"],
    ]),
  });
  async function edit(path: string, before: string | RegExp, after: string) {
    const text = await readFile(join(root, "datasets/essays", path), "utf8");
    await write(`datasets/essays/${path}`, text.replace(before, after));
  }
  return { ...place, edit };
}

describe("a dataset with a judge", () => {
  it("is judged within the budget, pinned with its judge, and voided by another", async () => {
    const place = await essays();
    const { workspace, signer, server, configure, judge, judgeOf, edit, git, folder } = place;
    const pipeline = pipelineIn(place);
    const certify = () => pipeline.certify("essays", { signer, environment: "default" });
    const regrade = (options = {}) =>
      grade(workspace, "essays", {
        ...options,
        fetchVerdicts: (it) => pipeline.fetchVerdicts(it),
      });

    await configure({ budget: { usd: 0.2 }, concurrency: 1 });
    expect(await pipeline.approvePlan("essays", { signer })).toMatchObject({
      paused: "budget",
      environments: [{ state: "draft", missingVerdicts: 2 }],
    });
    expect(await regrade({ provisional: true })).toMatchObject({ paused: "budget", judgeCalls: 0 });
    await expect(certify()).rejects.toThrow("lacks 2 verdicts");

    await configure();
    expect((await pipeline.start("essays")).stage).toBe("certify");
    await certify();
    await pipeline.approvePush("essays", { signer });
    expect(await regrade({ fresh: true })).toMatchObject({ judgeCalls: 0, graded: 4 });
    expect(server.requests).toHaveLength(4);
    expect(JSON.stringify(server.requests)).not.toMatch(/alpha|beta/);

    const pinned = Report.parse(await report(workspace, "essays"));
    expect(pinned).toMatchObject({
      provisional: true,
      pin: { judge: { name: "strict", pin: judge.pin } },
      judge: { certified: false, seats: [{ ownFamily: ["alpha"] }] },
      variants: [
        { name: "alpha", passed: 2 },
        { name: "beta", passed: 1 },
      ],
    });
    expect(pinned.judge?.doubts).toEqual([expect.stringContaining("not certified")]);
    expect(pinned.judge?.doubts.join()).not.toContain(" --");

    await git("clone", "--quiet", ".", "../clone");
    const clone = await openWorkspace(join(folder, "clone"));
    expect(await git("ls-tree", "-r", "--name-only", "essays/v1")).toContain("judges/strict.yaml");
    expect(await verifyDataset(clone, "essays")).toMatchObject({ ok: true });
    expect(await datasetStatus(clone, "essays")).toMatchObject({
      stage: "pinned",
      cannotRun: { code: "not-found" },
    });
    await clone.close();

    await edit(CASES, "The answer agrees", "In rhyme, the answer agrees");
    expect((await report(workspace, "essays", { provisional: true })).criteriaHash).not.toBe(
      pinned.criteriaHash,
    );
    expect(await regrade({ provisional: true })).toMatchObject({
      judgeCalls: 2,
      graded: 2,
      reused: 2,
      flips: [{ case: "1", variant: "alpha", from: "passed", to: "failed" }],
    });
    expect(server.requests).toHaveLength(6);
    await git("restore", "datasets");

    const examples = [...examplesOf(29, "fail", "poor"), ...examplesOf(21, "pass", "sound")];
    await pipeline.testJudge({
      judge: "strict",
      file: await place.write("../labelled.jsonl", jsonLines(examples)),
    });
    await certifyJudge(workspace, "strict", { signer });
    expect(await report(workspace, "essays")).toMatchObject({
      provisional: false,
      judge: { certified: true, doubts: [] },
    });

    const other = await judgeOf("models: [b]");
    expect((await datasetStatus(workspace, "essays")).environments[0]?.state).toBe("void");
    expect((await report(workspace, "essays")).judge?.doubts[0]).toContain("not the one that was");
    await pipeline.start("essays");
    await certify();
    await pipeline.approvePush("essays", { signer });
    expect(await verifyDataset(workspace, "essays")).toMatchObject({
      version: 2,
      judge: { pin: other.pin },
    });
  });

  it("leaves a variant incomplete, not worse, where the judge gives no verdict", async () => {
    const place = await essays();
    const { workspace, signer, server } = place;
    server.script = ({ user }) =>
      /also sound/.test(user) ? `The run says ${says("pass")} but I cannot tell.` : says("pass");
    const standing = await pipelineIn(place).approvePlan("essays", { signer });
    expect([standing.stage, server.requests.length]).toEqual(["certify", 6]);

    const result = Report.parse(await report(workspace, "essays", { provisional: true }));
    expect(result.variants).toMatchObject([
      { name: "alpha", rank: 1, complete: true },
      { name: "beta", rank: null, complete: false, passed: 1, unsettled: 1, unjudged: 1 },
    ]);
    const named = "beta is incomplete: the judge has given no verdict on 1 of its runs.";
    expect(showReport(result)).toContain(named);
    expect(cautionsOf(result)).toContain(named);
    const compared = await compare(workspace, "essays", "alpha", "beta", { provisional: true });
    expect(compared).toMatchObject({ verdict: "inconclusive", worse: 0, warnings: [named] });

    const outcomesOf = (side: Side) => ({ side, byCase: new Map() });
    const terms = { margin: 0, floors: [{ k: 2, rate: 1 }] };
    expect(
      decideGate(outcomesOf(compared.candidate), outcomesOf(compared.baseline), terms),
    ).toMatchObject({ outcome: "inconclusive", reasons: [{ check: "verdicts", message: named }] });
  });

  it("reads an older grade's reply again, and keeps the grade only where it has no reply", async () => {
    const place = await essays();
    const { workspace, judge, server } = place;
    await checkpointsOf(place, "essays").pass({ kind: "plan" });
    const store = await workspace.store();
    const placed = (await openDataset(workspace, "essays")).environments[0]!.cases[0]!;
    const criterion = placed.content.truth.criteria[0] as JudgeCriterion;
    const older = criterionKey(criterion, {
      version: 1,
      inputs: { pin: judge.pin, layer: "answer" },
    });
    const runs = await store.runsOf("essays", [placed]);
    await store.addGrades(
      runs.map(({ serial }) => ({ serial, criterionKey: older, grade: { outcome: "pass" } })),
    );
    const asked = questionText(
      questionOf(placed, criterion, { output: "wrong", steps: undefined }),
    );
    const text = `[THINK]${says("pass")} Hm, no.[/THINK]The answer does not meet the criterion.`;
    const reply = { version: 1, model: "a", ending: "complete", text, seconds: 1 } as const;
    await store.addSeatReply(replyKey(judge, 0, asked), reply);

    expect((await report(workspace, "essays", { provisional: true })).variants).toMatchObject([
      { name: "alpha", passed: 1, unjudged: 1 },
      { name: "beta", passed: 0, unjudged: 2 },
    ]);
    expect(server.requests).toEqual([]);
  });

  it("is refused before any call if an environment does not allow the judge's provider", async () => {
    const place = await essays();
    await place.edit("default/environment.yaml", /$/, "providers: [azure]\n");
    await expect(pipelineIn(place).approvePlan("essays", { signer: place.signer })).rejects.toThrow(
      "the judge strict uses openai-compatible",
    );
  });

  it("needs a judge in its plan, but for criteria that apply only with one", async () => {
    const { workspace, edit } = await essays();
    await edit("plan.yaml", "judge: strict", "");
    await edit(CASES, '"check":"judge"', '"check":"judge","onlyWithJudge":true');
    expect((await openDataset(workspace, "essays")).environments[0]?.problems).toMatchObject([
      { line: 2, message: expect.stringContaining("needs a judge") },
    ]);
  });

  it("can be imported with a criterion for each case, and no reference answers", async () => {
    const { workspace, write } = await courtroom(() => "");
    const file = await write("../rubric.csv", "input,rubric\nWhy?,Gives a cause.\n");
    await importCases(workspace, { dataset: "own", file, criterionColumn: "rubric" });
    const { plan, environments } = await openDataset(workspace, "own");
    expect(plan.judge).toEqual({ name: "strict", maxFalsePassRate: 0.1, minExamples: 50 });
    expect(environments[0]?.cases[0]?.content.truth.criteria).toEqual([
      {
        id: "judge",
        layer: "answer",
        check: "judge",
        criterion: "Gives a cause.",
        onlyWithJudge: false,
      },
    ]);
  });
});
