import { expect, test } from "vitest";
import { cancelRuns } from "../../../core/running/runs/cancel.ts";
import { RunsMade } from "../../../schemas/running.ts";
import { pipelineIn, WAIVE } from "../../support/pipeline.ts";
import { undergo } from "./ordeal.ts";
import { approvedQuiz, runningQuiz } from "./running-quiz.ts";

test("the pipeline makes the runs, stays cancelled until `start`, and `run` adds rounds", async () => {
  const quiz = await runningQuiz();
  const { signer, server, workspace } = quiz;
  const pipeline = pipelineIn(quiz);
  await pipeline.start("quiz");
  expect(server.requests).toEqual([]);
  await expect(pipeline.run("quiz")).rejects.toMatchObject({ code: "unpinned" });

  const approved = await pipeline.approvePlan("quiz", { signer });
  expect(approved.environments).toMatchObject([
    { state: "audited", runs: 4, missingRuns: 0 },
    { state: "audited", runs: 4, missingRuns: 0 },
  ]);

  await quiz.write("variants/cy.yaml", "model: local\n");
  server.script = () => cancelRuns(workspace, "quiz").then(() => ({ fail: "hang" }));
  await expect(pipeline.start("quiz")).rejects.toMatchObject({ code: "interrupted" });
  server.script = () => "yes";
  const certified = await pipeline.certify("quiz", { signer, environment: "north", ...WAIVE });
  expect([certified.paused, (await quiz.counted()).length]).toEqual(["cancelled", 8]);
  await pipeline.start("quiz");
  expect(await quiz.counted()).toHaveLength(8 + 2);

  await pipeline.certify("quiz", { signer, environment: "south", ...WAIVE });
  await pipeline.approvePush("quiz", { signer });
  const made = await pipeline.run("quiz", { variants: ["ann"], rounds: 3 });
  expect(RunsMade.parse(made)).toMatchObject({ started: 8, reused: 4, faults: 0, missing: 0 });
});

test("failing calls and two killed workers leave every slot filled exactly once", async () => {
  const { root, env } = await approvedQuiz();
  const size = { variants: ["ann", "bob"], rounds: 5, concurrency: 2, killAt: [8, 22] };
  const { endings, runs, causes, answers, spending } = await undergo({
    root,
    env,
    dataset: "quiz",
    ...size,
  });
  expect(endings).toEqual(["SIGKILL", "SIGKILL", 0]);
  expect(runs.filter(({ outcome }) => outcome !== "harness-fault")).toHaveLength(40);
  expect(runs.filter(({ counted }) => counted)).toHaveLength(40);
  expect(causes.filter((cause) => cause === "worker").length).toBeGreaterThanOrEqual(2);
  // Only the other run under way can have been answered, and lost, at each kill.
  expect(answers).toBeLessThanOrEqual(40 + 2);
  expect(spending.usd).toBeCloseTo(runs.reduce((usd, run) => usd + (run.costUsd ?? 0), 0));
});
