import { expect, test, vi } from "vitest";
import { planBatches } from "../../../core/running/runs/batches.ts";
import { agentsFor } from "../../../core/running/runs/variants.ts";
import { openRunner } from "../../../core/running/runs/runner.ts";
import { approvedQuiz } from "./running-quiz.ts";
import { suiteTools } from "../../../core/grading/suites/index.ts";

test("a worker that outlives a failure of the store frees the slots that it held", async () => {
  const { workspace, store, open, counted } = await approvedQuiz();
  const dataset = await open();
  const variants = (await agentsFor(workspace, dataset)).map(({ variant }) => variant);
  const terms = { dataset: "quiz", snapshot: dataset.snapshot.hash, variants, rounds: 1 };
  const runner = await openRunner(workspace, { taskTools: suiteTools });
  async function fill(job: string) {
    const order = { ...terms, cancellations: 0, job };
    const [batch] = await planBatches(workspace, dataset, order);
    return runner.runBatch(dataset, order, batch!, AbortSignal.timeout(120_000));
  }

  const failing = vi.spyOn(store, "settleClaim").mockRejectedValue(new Error("The disk is full."));
  await expect(fill("first")).rejects.toThrow("The disk is full.");
  failing.mockRestore();
  expect(await fill("second").finally(() => runner.close())).toBe(true);
  expect(await counted()).toHaveLength(8);
});
