import { appendFile, cp, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { showEstimate } from "../../../cli/views/estimate.ts";
import { showGrading } from "../../../cli/views/grading.ts";
import { showReport } from "../../../cli/views/report.ts";
import { cautionsOf } from "../../../core/results/scores/cautions.ts";
import { showTrial } from "../../../cli/views/trial.ts";
import { report } from "../../../core/results/scores/score.ts";
import { tryCase } from "../../../core/pipeline/trying/try-case.ts";
import { plannedRuns } from "../../../core/pipeline/checkpoints/plan-summary.ts";
import { datasetStatus } from "../../../core/pipeline/standing/status.ts";
import { openWorkspace, type Workspace } from "../../../core/base/workspace/workspace.ts";
import { Trial } from "../../../schemas/running.ts";
import { approvedQuiz, runningQuiz } from "./running-quiz.ts";
import { grade } from "../../../core/grading/grades/grade.ts";
import { packDatasetKit, withKit } from "../../../core/pipeline/kits/kit.ts";
import { gradeDataset } from "../../../core/grading/grades/grade-dataset.ts";

const missing = async (workspace: Workspace) =>
  (await datasetStatus(workspace, "quiz")).environments.map(({ missingRuns }) => missingRuns);

test("a variant can opt out of a dataset, and a plan can name its variants", async () => {
  const { workspace, write, root } = await runningQuiz();
  await write("variants/other.yaml", "model: local\ndatasets: [elsewhere]\n");
  expect(await missing(workspace)).toEqual([4, 4]);
  await appendFile(join(root, "datasets/quiz/plan.yaml"), "variants: [ann]\n");
  expect(await missing(workspace)).toEqual([2, 2]);
});

test("an edited variant's runs stop counting, and count again once the edit is undone", async () => {
  const { workspace, write, root, fill, audit, server } = await approvedQuiz();
  await fill();
  await audit();
  const results = () => report(workspace, "quiz", { provisional: true });
  const before = await readFile(join(root, "variants/ann.yaml"));

  await write("variants/ann.yaml", "model: local\nprompt: Think again.\n");
  expect(await results()).toMatchObject({
    stale: 0,
    variants: [
      { name: "bob", runs: 4 },
      { name: "ann", runs: 0, rank: null },
    ],
  });
  expect((await datasetStatus(workspace, "quiz")).environments[0]).toMatchObject({
    state: "draft",
    missingRuns: 2,
  });

  await write("variants/ann.yaml", before);
  await fill();
  expect(server.requests).toHaveLength(8);
  expect((await results()).variants.map(({ runs }) => runs)).toEqual([4, 4]);
});

const EDITED = "model: local\nprompt: Think again.\n";
const graded = async (workspace: Workspace) =>
  (await grade(workspace, "quiz", { provisional: true })).runs;

test("`grade` counts the same before and after the commands that only read", async () => {
  const { workspace, write, fill, store } = await approvedQuiz();
  await fill();
  const stored = await store.archivedVariants("quiz");
  await write("variants/ann.yaml", EDITED);
  expect(await graded(workspace)).toBe(4);
  await datasetStatus(workspace, "quiz");
  await report(workspace, "quiz", { provisional: true });
  expect(await graded(workspace)).toBe(4);
  expect(await store.archivedVariants("quiz")).toEqual(stored);
});

test("a second checkout on one store changes no count of the first", async () => {
  const { workspace, root, folder, fill, store, server } = await approvedQuiz();
  await fill();
  const elsewhere = join(folder, "second");
  await cp(root, elsewhere, { recursive: true, filter: (path) => path !== workspace.stateFolder });
  const second = { ...(await openWorkspace(elsewhere)), store: () => Promise.resolve(store) };
  await writeFile(join(root, "variants/ann.yaml"), EDITED);

  await datasetStatus(workspace, "quiz");
  expect([await graded(workspace), await graded(second)]).toEqual([4, 8]);
  await fill(2);
  expect([await graded(workspace), await graded(second)]).toEqual([16, 12]);
  expect(await missing(second)).toEqual([0, 0]);
  expect(server.requests).toHaveLength(20);
});

test("a worker without a checkout counts as the checkout that packed its kit", async () => {
  const { workspace, write, fill, open } = await approvedQuiz();
  await fill();
  await write("variants/ann.yaml", EDITED);
  const dataset = await open();
  const kit = await packDatasetKit(workspace, dataset, {});
  await rm(join(workspace.root, "variants"), { recursive: true });
  const grading = await withKit(workspace, kit, (unpacked) => gradeDataset(unpacked, dataset));
  expect(grading.runs).toBe(4);
});

test("a removed variant keeps the runs of its last state, and a copy takes up an earlier one", async () => {
  const { workspace, write, root, fill } = await approvedQuiz();
  await fill();
  await cp(join(root, "variants/ann.yaml"), join(root, "variants/old.yaml"));
  await write("variants/ann.yaml", EDITED);
  await rm(join(root, "variants/bob.yaml"));
  const { variants } = await report(workspace, "quiz", { provisional: true });
  expect(Object.fromEntries(variants.map(({ name, runs }) => [name, runs]))).toEqual({
    ann: 0,
    bob: 4,
    old: 4,
  });
});

test("without the store, an audit speaks for its variants, and a certificate for all", async () => {
  const quiz = await approvedQuiz();
  const { workspace, write } = quiz;
  await quiz.fill();
  await quiz.audit();
  await quiz.pass({
    kind: "certificate",
    environment: "north",
    waive: ["disputes"],
    reason: "Ok.",
  });
  await workspace.close();
  await rm(workspace.stateFolder, { recursive: true });
  expect(await missing(workspace)).toEqual([0, 0]);
  await write("variants/ann.yaml", "model: local\nprompt: Think again.\n");
  expect(await missing(workspace)).toEqual([0, 4]);
});

test("an estimate says what it rests on, and an unknown price is not zero", async () => {
  const { workspace, write, fill, look, root } = await approvedQuiz();
  const estimate = async () => {
    const { dataset, standing } = await look();
    return plannedRuns(workspace, dataset, standing);
  };
  expect(showEstimate(await estimate())).toMatch(/8 runs, for about \$[^]*a guess/);
  await fill();
  const plan = await readFile(join(root, "datasets/quiz/plan.yaml"), "utf8");
  await write("datasets/quiz/plan.yaml", plan.replace("rounds: 1", "rounds: 3"));
  expect((await estimate()).usd).toBeCloseTo(16 * 0.01);

  await write("variants/service.yaml", "http: http://127.0.0.1:1\nfamily: x\nagentVersion: a\n");
  expect(await estimate()).toMatchObject({ runs: 28, usd: null });
});

test("a preflight that fails starts no run, and a report marks the lack of a sandbox", async () => {
  const { workspace, write, fill, runs } = await approvedQuiz(undefined, { sandbox: "none" });
  const variant = "family: shell\ncommand: [echo, 'yes']\n";
  await write("variants/shell.yaml", `${variant}preflight: ['false']\n`);
  await expect(fill()).rejects.toMatchObject({ code: "variant-unready" });
  expect(await runs()).toEqual([]);

  await write("variants/shell.yaml", variant);
  await fill();
  const shown = showReport(await report(workspace, "quiz", { provisional: true }));
  expect(shown).toContain("NO SANDBOX for shell:");
});

test("`try` needs an approved plan, shows everything, and stores only its cost", async () => {
  const { workspace, pass, runs, store } = await runningQuiz(() => "no");
  const attempt = () => tryCase(workspace, "quiz", { case: "n1", variant: "ann" });
  await expect(attempt()).rejects.toMatchObject({ code: "out-of-order" });
  await pass({ kind: "plan" });
  const trial = Trial.parse(await attempt());
  expect(showTrial(trial)).toMatch(
    /First northern question[^]*model stand-in[^]*Answer:\n {2}no[^]*fail[^]*Verdict: failed/,
  );
  expect(await runs()).toEqual([]);
  expect((await store.spending()).usd).toBeCloseTo(0.01);
});

test("a variant's broken file is named by `grade` and `report`, and a missing one is not", async () => {
  const { workspace, write, root, fill } = await approvedQuiz();
  await fill();
  await write("variants/ann.yaml", "model: nowhere\n");
  await rm(join(root, "variants/bob.yaml"));
  const unreadableVariants = [{ name: "ann", cause: expect.stringContaining("nowhere") }];
  const grading = await grade(workspace, "quiz", { provisional: true });
  const results = await report(workspace, "quiz", { provisional: true });
  expect(grading).toMatchObject({ runs: 8, unreadableVariants });
  expect(results).toMatchObject({ unreadableVariants });
  for (const text of [
    showGrading("quiz", grading),
    showReport(results),
    cautionsOf(results).join(),
  ])
    expect(text).toContain("The file of ann cannot be read");
});

test("a broken file does not hide a copy that takes up an earlier state's runs", async () => {
  const { workspace, write, root, fill } = await approvedQuiz();
  await fill();
  await cp(join(root, "variants/ann.yaml"), join(root, "variants/old-ann.yaml"));
  await write("variants/ann.yaml", EDITED);
  await write("variants/broken.yaml", "model: [");
  const { variants } = await report(workspace, "quiz", { provisional: true });
  expect(variants.find(({ name }) => name === "old-ann")).toMatchObject({ runs: 4 });
});
