import { expect, test } from "vitest";
import { showFlips } from "../../cli/views/flips.ts";
import { criterionKey } from "../../core/grading/criteria/criterion-key.ts";
import { grade } from "../../core/grading/grades/grade.ts";
import { Criterion } from "../../schemas/criterion.ts";
import { PROVISIONAL, quiz } from "./graded-dataset.ts";

const FIVE = { check: "number", expected: "5" };
const MENTION = { id: "mention", check: "contains", expected: "5" };
const caseWith = (...criteria: object[]) => ({
  id: "a",
  task: { input: "How many accounts leaked?" },
  truth: { criteria },
});

/** A store as the first versions of two checks left it: both passed the reply. */
async function passedOnce(output: string) {
  const place = await quiz([caseWith(MENTION, FIVE)]);
  await place.addRuns([{ case: "a", output }]);
  const store = await place.workspace.store();
  const keys = [MENTION, FIVE].map((one) => criterionKey(Criterion.parse(one), { version: 1 }));
  await store.addGrades(
    keys.map((key) => ({ serial: 1, criterionKey: key, grade: { outcome: "pass" } })),
  );
  await store.setBaselines("quiz", new Map([["a", keys]]));
  return place;
}

test("a flip names the mended check that caused it, and no other", async () => {
  const { workspace } = await passedOnce("The answer is 5 million");
  const { flips } = await grade(workspace, "quiz", PROVISIONAL);
  expect(flips).toMatchObject([
    { from: "passed", to: "failed", mended: [{ check: "number", from: 1, to: 2 }] },
  ]);
  expect(showFlips(flips)).toMatch(/number went from version 1 to 2\. Scale words .* 1 result\./);
});

test("a flip by an edited key is not put down to a new version", async () => {
  const { workspace, writeCases } = await passedOnce("5");
  await writeCases([caseWith(MENTION, { ...FIVE, expected: "6" })]);
  expect((await grade(workspace, "quiz", PROVISIONAL)).flips).toEqual([
    { case: "a", variant: "alpha", round: 1, from: "passed", to: "failed" },
  ]);
});
