import { expect, it } from "vitest";
import { readFlips } from "../../core/grading/grades/read-flips.ts";
import { grade, predict, withdrawPrediction } from "../../index.ts";
import { exactCase, PROVISIONAL, quiz } from "./graded-dataset.ts";

const ALPHA = { case: "a", variant: "alpha", round: 1, from: "passed", to: "failed" };
const BETA = { case: "a", variant: "beta", round: 1, from: "failed", to: "passed" };

/** On case a, alpha says red and beta says blue. Nothing is graded yet. */
async function answered() {
  const place = await quiz([exactCase("a", "red"), exactCase("b", "red")]);
  await place.addRuns([
    { case: "a", output: "red" },
    { case: "a", output: "blue", variant: "beta" },
  ]);
  return {
    ...place,
    rekey: (key: string) => place.writeCases([exactCase("a", key), exactCase("b", "red")]),
    regrade: () => grade(place.workspace, "quiz", PROVISIONAL),
  };
}

it("a prediction waits for a change, holds if just its flips happen, and is then closed", async () => {
  const { workspace, rekey, regrade } = await answered();
  await predict(workspace, "quiz", [{ case: "a", to: "failed" }]);
  await predict(workspace, "quiz", [{ case: "a", variant: "beta" }]);
  expect((await regrade()).prediction?.state).toBe("unchanged");
  await rekey("blue");
  const { prediction } = await regrade();
  expect(prediction).toMatchObject({ number: 1, state: "held", missing: [], unexpected: [] });
  expect(prediction?.expected).toEqual(expect.arrayContaining([ALPHA, BETA]));
  expect((await regrade()).prediction).toBeUndefined();
});

it("grade shows missing and unexpected flips, and exits 1", async () => {
  const { cli, rekey } = await answered();
  await cli("predict", "quiz", "a", "--variant", "beta", "--to", "pass");
  await rekey("green");
  const { status, stdout } = await cli("grade", "quiz", "--provisional");
  expect(status).toBe(1);
  expect(stdout).toContain("0 expected, 1 missing, 1 unexpected");
  expect(stdout).toMatch(/Unexpected:\n +a +alpha +round 1 +passed → failed/);
  expect(stdout).toMatch(/Missing:\n +a +beta +any round +any → passed/);
});

it("a prediction of no flips catches an edit that was made but not yet regraded", async () => {
  const { workspace, rekey, regrade } = await answered();
  await regrade();
  await rekey("green");
  await predict(workspace, "quiz", []);
  expect((await regrade()).prediction).toMatchObject({ state: "surprised", unexpected: [ALPHA] });
});

it("pending grades are no flips, and keep both the baseline and the prediction", async () => {
  const { workspace, writeCases, addRuns, regrade } = await answered();
  await regrade();
  await predict(workspace, "quiz", [{ case: "a", variant: "alpha" }]);
  const twin = { ...exactCase("a", "red", { check: "twin" }), twinOf: "b" };
  await writeCases([twin, exactCase("b", "red")]);
  expect(await regrade()).toMatchObject({
    flips: [],
    prediction: { state: "pending", pending: 1 },
  });
  await addRuns([{ case: "b", output: "blue" }]);
  expect(await regrade()).toMatchObject({ flips: [ALPHA], prediction: { state: "held" } });
});

it("a flip that cannot happen is refused, and a prediction can be withdrawn", async () => {
  const { workspace, regrade } = await answered();
  await expect(predict(workspace, "quiz", [{ case: "z" }])).rejects.toThrow("is not in quiz");
  await expect(predict(workspace, "quiz", [{ case: "a", variant: "gamma" }])).rejects.toThrow(
    "has no run of gamma",
  );
  await predict(workspace, "quiz", [{ case: "a" }]);
  await withdrawPrediction(workspace, "quiz");
  expect((await regrade()).prediction).toBeUndefined();
  expect((await predict(workspace, "quiz", [])).number).toBe(2);
});

it("flips are read from a file as people save it, and a bad row is named", async () => {
  const { write } = await quiz([exactCase("a", "red")], { isApproved: false });
  const good = await write("flips.csv", "\uFEFFCase;Round;To\r\n007;2;Fail\r\nb;;\r\n");
  expect(await readFlips(good)).toEqual([{ case: "007", round: 2, to: "failed" }, { case: "b" }]);
  const bad = await write("bad.csv", "case,to\na,passed\nb,better\n");
  await expect(readFlips(bad)).rejects.toThrow('bad.csv:3: "better" is no verdict');
});
