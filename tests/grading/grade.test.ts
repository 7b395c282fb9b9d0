import { describe, expect, it, vi } from "vitest";
import { allCases } from "../../core/dataset/loading/dataset.ts";
import { gradeCases } from "../../core/grading/grades/grade-cases.ts";
import { openForGrading } from "../../core/grading/grades/open-for-grading.ts";
import { verdictOf } from "../../core/grading/criteria/verdict.ts";
import { grade, report } from "../../index.ts";
import { Grading } from "../../schemas/grading.ts";
import { exactCase, PROVISIONAL, quiz } from "./graded-dataset.ts";

/** Two cases and two variants, graded once. Alpha is right twice, and beta is wrong on `a`. */
async function gradedQuiz() {
  const place = await quiz([exactCase("a", "red"), exactCase("b", "blue")]);
  await place.addRuns([
    { case: "a", output: "red" },
    { case: "b", output: "blue" },
    { case: "a", output: "green", variant: "beta" },
    { case: "b", output: "blue", variant: "beta" },
  ]);
  const regrade = (options = {}) => grade(place.workspace, "quiz", { ...PROVISIONAL, ...options });
  return { ...place, regrade, first: await regrade() };
}

describe("a run's verdict", () => {
  it.each([
    [["pass", "pass"], "passed"],
    [["pass", "not-applicable"], "passed"],
    [["pass", "unsettled"], "unsettled"],
    [["unsettled", "fail"], "failed"],
    [["pass", "fail"], "failed"],
    [["not-applicable"], "skipped"],
  ] as const)("of %j is %s", (outcomes, verdict) => {
    expect(verdictOf(outcomes.map((outcome) => ({ outcome })))).toBe(verdict);
  });
});

describe("grading again", () => {
  it("reuses every grade and reads no output", async () => {
    const { workspace, first, regrade } = await gradedQuiz();
    const outputs = vi.spyOn(await workspace.store(), "outputs");
    expect(Grading.parse(first)).toMatchObject({
      runs: 4,
      graded: 4,
      reused: 0,
      provisional: true,
    });
    expect(await regrade()).toMatchObject({ runs: 4, graded: 0, reused: 4, flips: [] });
    expect(outputs).not.toHaveBeenCalled();
  });

  it("recomputes only an edited key's runs, and shows their flips once", async () => {
    const { writeCases, regrade } = await gradedQuiz();
    await writeCases([exactCase("a", "green"), exactCase("b", "blue")]);
    const { flips, ...counts } = await regrade();
    expect(counts).toMatchObject({ graded: 2, reused: 2 });
    expect(flips).toEqual([
      { case: "a", variant: "alpha", round: 1, from: "passed", to: "failed" },
      { case: "a", variant: "beta", round: 1, from: "failed", to: "passed" },
    ]);
    expect((await regrade()).flips).toEqual([]);
  });

  it("shows the flips of an edit that was undone, and computes nothing", async () => {
    const { writeCases, regrade } = await gradedQuiz();
    await writeCases([exactCase("a", "green"), exactCase("b", "blue")]);
    await regrade();
    await writeCases([exactCase("a", "red"), exactCase("b", "blue")]);
    expect(await regrade()).toMatchObject({ graded: 0, flips: { length: 2 } });
  });

  it("still shows the flips when a report came between the edit and the grading", async () => {
    const { workspace, writeCases, regrade } = await gradedQuiz();
    await writeCases([exactCase("a", "green"), exactCase("b", "blue")]);
    await report(workspace, "quiz", PROVISIONAL);
    expect((await regrade()).flips).toHaveLength(2);
  });

  it("finds no flip in a run that arrived after the edit", async () => {
    const { writeCases, addRuns, regrade } = await gradedQuiz();
    await writeCases([exactCase("a", "red"), exactCase("b", "navy")]);
    await addRuns([{ case: "b", output: "navy", variant: "gamma" }]);
    expect((await regrade()).flips.map(({ variant }) => variant).sort()).toEqual(["alpha", "beta"]);
  });

  it("grades only an added criterion, and leaves the others' grades", async () => {
    const { workspace, writeCases, regrade } = await gradedQuiz();
    const addGrades = vi.spyOn(await workspace.store(), "addGrades");
    const added = { id: "shade", check: "contains", expected: "dark" };
    await writeCases([exactCase("a", "red", added), exactCase("b", "blue")]);
    expect((await regrade()).flips).toMatchObject([{ variant: "alpha", to: "failed" }]);
    const stored = addGrades.mock.calls.flatMap(([grades]) => grades);
    expect(stored.map(({ grade }) => grade.outcome)).toEqual(["fail", "fail"]);
  });

  it("keeps what was graded before its caller stopped", async () => {
    const { workspace, addRuns } = await quiz([exactCase("a", "red"), exactCase("b", "blue")]);
    await addRuns([
      { case: "a", output: "red" },
      { case: "b", output: "blue" },
    ]);
    const dataset = await openForGrading(workspace, "quiz", PROVISIONAL);
    const graded = gradeCases(workspace, dataset, allCases(dataset));
    await graded.next();
    await graded.return(undefined);
    expect(await grade(workspace, "quiz", PROVISIONAL)).toMatchObject({ reused: 1, graded: 1 });
  });

  it("computes nothing for a criterion that was only renamed or described", async () => {
    const { writeCases, regrade } = await gradedQuiz();
    const criteria = [{ id: "colour", description: "Names it.", check: "exact", expected: "red" }];
    await writeCases([{ ...exactCase("a", "red"), truth: { criteria } }, exactCase("b", "blue")]);
    expect(await regrade()).toMatchObject({ graded: 0, reused: 4 });
  });

  it("counts the runs of an edited task as stale, and not those of a dropped case", async () => {
    const { writeCases, regrade } = await gradedQuiz();
    await writeCases([{ ...exactCase("a", "red"), task: { input: "Another question" } }]);
    expect(await regrade()).toMatchObject({ runs: 0, stale: 2, flips: [] });
  });

  it("with fresh, replaces a wrong stored grade and shows the flip", async () => {
    const { workspace, regrade } = await gradedQuiz();
    const store = await workspace.store();
    const [right] = await store.gradesOf([1]);
    await store.addGrades([{ ...right!, grade: { outcome: "fail" } }]);
    expect(await regrade({ fresh: true })).toMatchObject({
      graded: 4,
      flips: [{ case: "a", variant: "alpha", from: "failed", to: "passed" }],
    });
    expect((await report(workspace, "quiz", PROVISIONAL)).variants[0]).toMatchObject({ passed: 2 });
  });
});

describe("grading cases", () => {
  async function gradeAll({ workspace }: Awaited<ReturnType<typeof quiz>>) {
    const dataset = await openForGrading(workspace, "quiz", PROVISIONAL);
    const graded = [];
    for await (const one of gradeCases(workspace, dataset, allCases(dataset))) graded.push(one);
    return graded;
  }

  it("fails an agent failure whatever it printed, and counts no fault or latecomer", async () => {
    const place = await quiz([exactCase("a", "red")]);
    await place.addRuns([
      { case: "a", output: "red", outcome: "harness-fault" },
      { case: "a", output: "red", outcome: "agent-failure" },
      { case: "a", output: "red" },
    ]);
    expect(await gradeAll(place)).toMatchObject([
      { runs: [{ outcome: "agent-failure", verdict: "failed" }], uncounted: { length: 2 } },
    ]);
  });

  it("gives grades in the order of the criteria, stored or new", async () => {
    const place = await quiz([exactCase("a", "red")]);
    await place.addRuns([{ case: "a", output: "red" }]);
    await gradeAll(place);
    const { task, truth } = exactCase("a", "red");
    const criteria = [{ id: "first", check: "contains", expected: "x" }, ...truth.criteria];
    await place.writeCases([{ id: "a", task, truth: { criteria } }]);
    expect(await gradeAll(place)).toMatchObject([
      { runs: [{ grades: [{ outcome: "fail" }, { outcome: "pass" }], isReused: false }] },
    ]);
  });

  it("grades a task that was cut off in the middle of a character", async () => {
    const place = await quiz([{ ...exactCase("a", "red"), task: { input: "Colour of \ud83d" } }]);
    await place.addRuns([{ case: "a", output: "red" }]);
    expect(await gradeAll(place)).toMatchObject([{ runs: [{ verdict: "passed" }] }]);
  });

  it("reads large outputs a few at a time, and lets other work in between", async () => {
    const place = await quiz([exactCase("a", "red")]);
    const output = `${"<think>".padEnd(3_000_000)}</think>red`;
    await place.addRuns([1, 2, 3, 4, 5].map((round) => ({ case: "a", output, round })));
    const store = await place.workspace.store();
    const events: (number | string)[] = [];
    const read = store.outputs;
    vi.spyOn(store, "outputs").mockImplementation((serials) => {
      events.push(serials.length);
      setImmediate(() => events.push("other work"));
      return read(serials);
    });
    const [graded] = await gradeAll(place);
    expect(graded!.runs.filter(({ verdict }) => verdict === "passed")).toHaveLength(5);
    expect(events).toEqual([2, "other work", 2, "other work", 1, "other work"]);
  });
});
