import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { Context } from "@temporalio/activity";
import { Worker } from "@temporalio/worker";
import { expect, onTestFinished, test } from "vitest";
import { retryInterceptor } from "../../activities/retried.ts";
import { openLog, packageFile } from "../../core/base/system.ts";
import { readSettings } from "../../core/base/workspace.ts";
import { connectTemporal } from "../../temporal/connect.ts";
import { taskQueueOf } from "../../temporal/names.ts";
import { executeJudgeTest } from "../../temporal/send.ts";
import { checkpointsOf } from "../support/checkpoints.ts";
import { temporaryWorkspace } from "../support/workspace.ts";
import { crashSite } from "./crashing.ts";

async function loggedRetries(stateFolder: string) {
  const folder = join(stateFolder, "logs");
  const texts = (await readdir(folder)).map((name) => readFile(join(folder, name), "utf8"));
  const lines = (await Promise.all(texts)).join("").trim().split("\n");
  return lines
    .map((line) => JSON.parse(line))
    .filter(({ msg }) => msg === "An activity is retried");
}

async function openSession() {
  const { workspace } = await temporaryWorkspace();
  const { stateFolder } = workspace;
  const notices: string[] = [];
  const session = await connectTemporal({
    stateFolder,
    settings: (await readSettings(workspace)).temporal,
    log: openLog(stateFolder),
    onNotice: (text) => notices.push(text),
  });
  onTestFinished(() => session.close());
  const workerOf = async (activities: object) =>
    Worker.create({
      connection: await session.workerConnection(),
      taskQueue: taskQueueOf(workspace),
      workflowBundle: { codePath: packageFile("dist", "workflows.js") },
      activities,
      interceptors: { activity: [retryInterceptor(session.retries.report)] },
    });
  return { workspace, session, notices, workerOf };
}

test("work that a kill interrupted is retried, and the command and the log say so", async (context) => {
  const site = await crashSite(context);
  await checkpointsOf(site).pass({ kind: "plan" });
  const after = /certifications\/quiz\/audits\//;
  expect(await site.launch(["start", "quiz"], { after, victim: "itself" }).ended).toBe("SIGKILL");

  const again = site.launch(["start", "quiz"]);
  expect(await again.ended).toBe(0);
  expect(again.said()).toMatch(
    /Retrying the step "\w+", attempt 2 of 10: its worker sent no heartbeat/,
  );
  expect(await loggedRetries(site.workspace.stateFolder)).toContainEqual(
    expect.objectContaining({ attempt: 2, cause: expect.stringContaining("no heartbeat") }),
  );
});

test("a step that never gets through is given up, with every retry and the cause shown", async () => {
  const { workspace, session, notices, workerOf } = await openSession();
  let attempts = 0;
  const worker = await workerOf({
    askExamples: () => Promise.reject(new Error(`shutdown ${++attempts}`)),
  });

  const order = { judge: "strict", batches: ["a batch"] } as never;
  await expect(worker.runUntil(executeJudgeTest(session, workspace, order))).rejects.toMatchObject({
    code: "interrupted",
    message:
      'The step "askExamples" was given up after 10 attempts: its worker stopped (shutdown 10).',
  });
  expect(attempts).toBe(10);
  const retried = [2, 3, 4, 5, 6, 7, 8, 9, 10];
  expect(notices.filter((text) => text.startsWith("Retrying"))).toEqual(
    retried.map(
      (at) =>
        `Retrying the step "askExamples", attempt ${at} of 10: its worker stopped (shutdown ${at - 1}).`,
    ),
  );
  expect((await loggedRetries(workspace.stateFolder)).map(({ attempt }) => attempt)).toEqual(
    retried,
  );
});

test("work on a shared queue goes on however often the watch on that queue is stopped", async () => {
  const { workspace, session, notices, workerOf } = await openSession();
  let watches = 0;
  let finish: (result: string) => void;
  const judged = new Promise((resolve) => (finish = resolve));
  const worker = await workerOf({
    packKit: async () => "a kit",
    judge() {
      const context = Context.current();
      const timer = setInterval(() => context.heartbeat(), 1000);
      return judged.finally(() => clearInterval(timer));
    },
    async watchQueue() {
      if (++watches > 10) finish("judged");
      throw new Error("shutdown");
    },
  });
  const taskQueue = taskQueueOf(workspace);
  const args = [{ dataset: "quiz" }, { agents: taskQueue, grading: taskQueue }];
  const work = session.client.workflow.execute("verdicts", { workflowId: "far", taskQueue, args });
  expect(await worker.runUntil(work.finally(() => finish("too late")))).toBe("judged");
  expect(notices.join()).not.toContain("watchQueue");
});
