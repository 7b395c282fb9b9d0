import { describe, expect, it } from "vitest";
import { showReport } from "../../../cli/views/report.ts";
import { exact } from "../../../core/grading/checks/exact.ts";
import { criterionKey } from "../../../core/grading/criteria/criterion-key.ts";
import { report } from "../../../index.ts";
import { Criterion } from "../../../schemas/criterion.ts";
import type { Grade } from "../../../schemas/grade.ts";
import { Report } from "../../../schemas/report.ts";
import { exactCase, PROVISIONAL, quiz } from "../../grading/graded-dataset.ts";

const twoCases = [exactCase("a", "red"), exactCase("b", "red")];
const answers = (variant: string, id: string, ...outputs: string[]) =>
  outputs.map((output, index) => ({ variant, case: id, output, round: index + 1 }));

describe("a report", () => {
  it("grades by itself, orders by pass rate and ties what two cases cannot separate", async () => {
    const { workspace, addRuns } = await quiz(twoCases, { rounds: 2 });
    await addRuns([
      ...[answers("weak", "a", "red", ""), answers("weak", "b", "no", "no")].flat(),
      ...[answers("steady", "a", "red", "red"), answers("steady", "b", "no", "no")].flat(),
      ...[answers("erratic", "a", "red", "no"), answers("erratic", "b", "no", "red")].flat(),
    ]);
    const result = Report.parse(await report(workspace, "quiz", PROVISIONAL));
    expect(result.variants).toMatchObject([
      { name: "erratic", rank: 1, passRate: 0.5, passHatK: { 2: 0 }, passAtK: { 2: 1 } },
      { name: "steady", rank: 1, passRate: 0.5, passHatK: { 2: 0.5 }, passAtK: { 2: 0.5 } },
      { name: "weak", family: "weak-family", rank: 1, runs: 4, passed: 1, failed: 3, unparsed: 1 },
    ]);
    expect(showReport(result)).toMatch(/PROVISIONAL[^]*pass\^2[^]*=1 +weak +weak-family +25\.0%/);
  });

  it("shows one pass and 29 faults as 1 of 30, incomplete, and unranked", async () => {
    const ids = Array.from({ length: 30 }, (_, index) => `c${index}`);
    const { workspace, addRuns } = await quiz(ids.map((id) => exactCase(id, "red")));
    await addRuns(
      ids.map((id) => ({
        case: id,
        output: "red",
        outcome: id === "c0" ? "answered" : "harness-fault",
      })),
    );
    await addRuns(ids.map((id) => ({ case: id, output: "no", variant: "wrong" })));
    const result = await report(workspace, "quiz", PROVISIONAL);
    expect(result.variants).toMatchObject([
      { name: "wrong", rank: 1, complete: true, passRate: 0 },
      { name: "alpha", rank: null, complete: false, runs: 1, faults: 29, missing: 29 },
    ]);
    expect(showReport(result)).toContain("1 of 30, incomplete");
    expect(showReport(result)).not.toContain("100.0%");
  });

  it("does not let extra rounds of one case make up for another's missing round", async () => {
    const { workspace, addRuns } = await quiz(twoCases, { rounds: 2 });
    await addRuns([...answers("alpha", "a", "red", "red", "red"), ...answers("alpha", "b", "red")]);
    const { variants } = await report(workspace, "quiz", PROVISIONAL);
    expect(variants).toMatchObject([{ runs: 4, missing: 1, complete: false }]);
  });

  it("holds unsettled runs against the rate, leaves skipped ones out, and averages metrics by case", async () => {
    const { workspace, addRuns } = await quiz(twoCases);
    await addRuns([...answers("alpha", "a", "1", "2", "3"), ...answers("alpha", "b", "4")]);
    const grades: Grade[] = [
      { outcome: "pass", metrics: { mad: 0 } },
      { outcome: "unsettled", metrics: { mad: 2 } },
      { outcome: "not-applicable" },
      { outcome: "pass", metrics: { mad: 4 } },
    ];
    const criterion = Criterion.parse({ check: "exact", expected: "red" });
    const key = criterionKey(criterion, { version: exact.version });
    const store = await workspace.store();
    await store.addGrades(
      grades.map((grade, index) => ({ serial: index + 1, criterionKey: key, grade })),
    );
    expect((await report(workspace, "quiz", PROVISIONAL)).variants).toMatchObject([
      { runs: 4, passed: 2, unsettled: 1, skipped: 1, passRate: 0.75, metrics: { mad: 2.5 } },
    ]);
  });

  it("says that stale runs were left out", async () => {
    const { workspace, addRuns, writeCases } = await quiz(twoCases);
    await addRuns([...answers("alpha", "a", "red"), ...answers("alpha", "b", "red")]);
    await writeCases([twoCases[0]!, { ...twoCases[1], task: { input: "Another question" } }]);
    const text = showReport(await report(workspace, "quiz", PROVISIONAL));
    expect(text).toMatch(/1 of 2, incomplete[^]*1 stale run/);
  });
});
