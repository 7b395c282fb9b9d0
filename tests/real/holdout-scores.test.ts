import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { detectionScore } from "../../core/grading/suites/holdout/formulas.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

test.skipIf(!hasSharedData)("the published scores follow from their counts, but one", async () => {
  const text = await readFile(sharedData("sublime/published-scores.csv"), "utf8");
  const rows = text.trim().split("\n").slice(1);
  const differing = rows.flatMap((row) => {
    const [author, rule, , right, wrong, unique, printed] = row.split(",");
    const score = detectionScore({
      truePositives: Number(right),
      falsePositives: Number(wrong),
      uniqueTruePositives: Number(unique),
    })?.toFixed(3);
    return score === printed ? [] : [[author, rule, printed, score]];
  });
  expect(rows).toHaveLength(22);
  expect(differing).toEqual([["human", "Spam: Fake photo share", "0.913", "0.915"]]);
});
