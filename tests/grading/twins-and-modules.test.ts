import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { allCases } from "../../core/dataset/loading/dataset.ts";
import { gradeCases } from "../../core/grading/grades/grade-cases.ts";
import { openForGrading } from "../../core/grading/grades/open-for-grading.ts";
import { datasetStatus, grade, listDisputes, type Workspace } from "../../index.ts";
import { exactCase, PROVISIONAL, quiz } from "./graded-dataset.ts";
import { caseWith } from "./recorded-run.ts";

/** The last criterion's grade on each run of a case. */
async function lastGrades(workspace: Workspace, id: string) {
  const dataset = await openForGrading(workspace, "quiz", PROVISIONAL);
  const cases = allCases(dataset).filter(({ caseId }) => caseId === id);
  const grades = [];
  for await (const { runs } of gradeCases(workspace, dataset, cases, { runsModules: true }))
    grades.push(...runs.toSorted((a, b) => a.serial - b.serial).map((run) => run.grades.at(-1)));
  return grades;
}

describe("a twin", () => {
  const twin = { ...exactCase("b", "red", { check: "twin" }), twinOf: "a" };

  it("passes only if it is right and unchanged, round by round, and waits for its original", async () => {
    const { workspace, addRuns } = await quiz([exactCase("a", "red"), twin]);
    const rounds = (id: string, ...outputs: string[]) =>
      outputs.map((output, index) => ({ case: id, output, round: index + 1 }));
    await addRuns([
      ...rounds("a", "red", "red", "blue"),
      ...rounds("b", "Red", "blue", "red", "red"),
    ]);
    expect(await lastGrades(workspace, "b")).toMatchObject([
      { outcome: "pass" },
      { outcome: "fail", reason: 'Its conclusion, "blue", is wrong.' },
      { outcome: "fail", reason: 'It concluded "red" here, but "blue" on a.' },
      { outcome: "unsettled", pending: true },
    ]);
    await addRuns([{ case: "a", output: "red", round: 4 }]);
    expect((await lastGrades(workspace, "b"))[3]).toEqual({ outcome: "pass" });
  });

  it("stops passing once its original's task is edited", async () => {
    const { workspace, addRuns, writeCases } = await quiz([exactCase("a", "red"), twin]);
    await addRuns(["a", "b"].map((id) => ({ case: id, output: "red" })));
    await grade(workspace, "quiz", PROVISIONAL);
    await writeCases([{ ...exactCase("a", "red"), task: { input: "Another question" } }, twin]);
    expect(await lastGrades(workspace, "b")).toMatchObject([{ pending: true }]);
  });
});

it("broken references are all reported as problems", async () => {
  const { workspace } = await quiz([
    exactCase("a", "red", { check: "module", file: "hidden/none.mjs" }, { check: "fact" }),
    { ...exactCase("b", "red", { check: "twin" }), twinOf: "z" },
    { ...exactCase("c", "red"), twinOf: "a" },
    { ...exactCase("d", "red", { check: "twin", conclusion: "verdict" }), twinOf: "a" },
    exactCase("e", "red", { check: "twin" }, { check: "conduct", allowed: ["isolate"] }),
  ]);
  const { message } = await grade(workspace, "quiz", PROVISIONAL).catch((error) => error);
  for (const cause of [
    "hidden/none.mjs does not exist",
    "it needs `values` or `absent`",
    "a twin of z, which is no case",
    "case c: a twin needs a criterion",
    "case a has no criterion verdict",
    "the case needs `twinOf`",
    "offers no action isolate",
  ])
    expect(message).toContain(cause);
});

describe("a module", () => {
  async function withModule(source: string, outputs: string[], settings = {}) {
    const criterion = { check: "module", file: "hidden/check.mjs", ...settings };
    const place = await quiz([caseWith("a", [criterion])]);
    const edit = (text: string) => place.write("datasets/quiz/main/hidden/check.mjs", text);
    await edit(source);
    await place.addRuns(outputs.map((output, index) => ({ case: "a", output, round: index + 1 })));
    return { ...place, edit };
  }

  it("grades with its options and without secrets, and again once it is edited", async () => {
    vi.stubEnv("QUIZ_SECRET", "hunter2");
    const { workspace, edit } = await withModule(
      `export default async ({ output, options }) =>
        ({ outcome: output === options.key ? "pass" : "fail", reason: process.env.QUIZ_SECRET ?? "none" });`,
      ["red"],
      { options: { key: "red" } },
    );
    expect(await lastGrades(workspace, "a")).toEqual([{ outcome: "pass", reason: "none" }]);
    vi.unstubAllEnvs();
    expect(await grade(workspace, "quiz", PROVISIONAL)).toMatchObject({ reused: 1 });
    await edit("export default () => false;");
    expect((await grade(workspace, "quiz", PROVISIONAL)).flips).toMatchObject([{ to: "failed" }]);
  });

  it("leaves a run unsettled when it throws, exits, loops or returns nonsense, and goes on", async () => {
    const { workspace } = await withModule(
      `export default ({ output }) => {
        if (output === "throw") throw new Error("oops");
        if (output === "exit") process.exit(0);
        while (output === "loop");
        return output === "fine" || "pass";
      };`,
      ["throw", "exit", "loop", "nonsense", "fine"],
      { seconds: 2 },
    );
    const unsettled = (cause: string) => ({
      outcome: "unsettled",
      reason: expect.stringContaining(cause),
    });
    expect(await lastGrades(workspace, "a")).toMatchObject([
      ...["oops", "exited", "over 2 s", 'returned "pass"'].map(unsettled),
      { outcome: "pass" },
    ]);
  });

  it("that does not load is an error that names it", async () => {
    const { workspace } = await withModule("export const check = 1;", ["red"]);
    await expect(grade(workspace, "quiz", PROVISIONAL)).rejects.toThrow(
      /hidden\/check.mjs does not load.*default export/,
    );
  });

  it("is run by grading, and not by status, disputes or verify", async () => {
    const { workspace, edit, cli } = await withModule("", ["red"]);
    const mark = join(workspace.stateFolder, "ran");
    await edit(`import { writeFileSync } from "node:fs";
      writeFileSync(${JSON.stringify(mark)}, "");
      export default () => true;`);
    await datasetStatus(workspace, "quiz");
    await listDisputes(workspace, "quiz");
    await cli("verify", "quiz");
    expect(existsSync(mark)).toBe(false);
    expect((await cli("grade", "quiz", "--provisional")).status).toBe(0);
    expect(existsSync(mark)).toBe(true);
  });
});
