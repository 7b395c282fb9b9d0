import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { ratesOf } from "../../core/results/rates.ts";
import { groupBy, sum } from "../../core/system/collections.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

it.skipIf(!hasSharedData)("τ-bench's trials give its published pass^1 to pass^4", () => {
  const trials: { task_id: number; reward: number }[] = JSON.parse(
    readFileSync(sharedData("tau-bench/gpt-4o-airline.json"), "utf8"),
  );
  const rates = ratesOf(
    [...groupBy(trials, (trial) => trial.task_id).values()].map((runs) => ({
      passed: sum(runs.map(({ reward }) => reward)),
      scored: runs.length,
    })),
  );
  const near = (value: number) => expect.closeTo(value, 3);
  expect(rates).toMatchObject({
    passHatK: { 1: near(0.42), 2: near(0.273), 3: near(0.22), 4: near(0.2) },
    passAtK: { 4: near(0.72) },
    standardError: near(0.052),
  });
});
