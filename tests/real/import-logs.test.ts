import { describe, expect, test } from "vitest";
import { importRuns } from "../../core/results/importing/import-runs.ts";
import { report } from "../../core/results/scores/score.ts";
import { fileLog } from "../../core/results/traces/find-logs.ts";
import { readTraces } from "../../core/results/traces/formats/index.ts";
import { checkpointsOf } from "../support/checkpoints.ts";
import { temporaryWorkspace } from "../support/workspace.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

describe.skipIf(!hasSharedData)("real Inspect logs", () => {
  test.each([
    "2025-02-11T15-18-04-05-00_popularity_mj7khqpMM4GBCfVQozKgzB.eval",
    "2025-05-12T20-28-13-04-00_popularity.json",
    "2025-11-07T10-59-47-05-00_websearch-addition-problem_LqPDntDnkk4h2fSqQ8i6CE.eval",
    "log_formats.json",
    "log_read_sample.eval",
    "log_streaming.eval",
    "mmlu-summary-choices.eval",
  ])("%s regrades to Inspect's own score", async (name) => {
    const file = sharedData(`agent-logs/inspect/${name}`);
    const marks = [];
    for await (const { scores = {} } of readTraces(await fileLog(file), () => undefined))
      marks.push(...Object.values(scores));

    const made = await temporaryWorkspace();
    await importRuns(made.workspace, { dataset: "quiz", file, withCases: true });
    await checkpointsOf(made).pass({ kind: "plan" });
    const { variants } = await report(made.workspace, "quiz", { provisional: true });
    const passed = marks.filter((mark) => mark === 1).length;
    expect(variants).toMatchObject([{ runs: marks.length, passed, unparsed: 0 }]);
  });
});
