import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { importRuns } from "../../core/results/importing/import-runs.ts";
import { report } from "../../core/results/scores/score.ts";
import { unique } from "../../core/base/system/collections.ts";
import { exactCase, PROVISIONAL, quiz } from "../grading/graded-dataset.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

it.skipIf(!hasSharedData)("τ-bench's trials give its published pass^1 to pass^4", async () => {
  const trials: { task_id: number; trial: number; reward: number }[] = JSON.parse(
    readFileSync(sharedData("tau-bench/gpt-4o-airline.json"), "utf8"),
  );
  const cases = unique(trials.map(({ task_id }) => task_id)).map((id) => exactCase(`${id}`, "1"));
  const { workspace, write } = await quiz(cases, { rounds: 4 });
  const rows = trials.map(
    ({ task_id, trial, reward }) => `${task_id},gpt-4o,${trial + 1},${reward}`,
  );
  const file = await write("../trials.csv", ["case,variant,round,output", ...rows].join("\n"));
  await importRuns(workspace, { dataset: "quiz", file });

  const near = (value: number) => expect.closeTo(value, 3);
  expect((await report(workspace, "quiz", PROVISIONAL)).variants).toMatchObject([
    {
      runs: 200,
      complete: true,
      passHatK: { 1: near(0.42), 2: near(0.273), 3: near(0.22), 4: near(0.2) },
      passAtK: { 4: near(0.72) },
      standardError: near(0.052),
    },
  ]);
});
