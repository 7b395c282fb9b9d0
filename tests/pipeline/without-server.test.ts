import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { tryLock } from "../../core/base/system/file-lock.ts";
import { openLink } from "../../temporal/link.ts";
import { workflowIdOf } from "../../temporal/names.ts";
import { workerLockFile } from "../../temporal/server/files.ts";
import { quizPipeline, WAIVE } from "../support/pipeline.ts";

test("imported runs go from plan to pin, and no server is ever started", async () => {
  const { pipeline, signer, pin, root, git } = await quizPipeline();
  expect(await pipeline.approvePlan("quiz", { signer })).toMatchObject({
    stage: "certify",
    environments: [
      { state: "audited", runs: 4 },
      { state: "audited", runs: 4 },
    ],
  });
  expect(await pin()).toMatchObject({ stage: "pinned", publication: { tag: "quiz/v1" } });
  expect(await git("status", "--porcelain")).toBe("");
  expect(existsSync(join(root, ".groundseal/temporal.db"))).toBe(false);
});

test("a file added while the signer reads is refused, and the signature is not kept", async () => {
  const { pipeline, signer, write, root } = await quizPipeline();
  await pipeline.approvePlan("quiz", { signer });
  const confirm = async () => void (await write("datasets/quiz/north/evidence/late.txt", "Late."));
  const certifying = pipeline.certify("quiz", { signer, environment: "north", ...WAIVE, confirm });
  await expect(certifying).rejects.toThrow(/audit/);
  const records = await readdir(join(root, "certifications/quiz/v1"));
  expect(records.filter((name) => !name.startsWith("plan-"))).toEqual([]);
  expect(await readdir(join(root, ".groundseal/signatures/quiz"))).toEqual([]);
});

test("a certificate does not wait for another command's work", async () => {
  const { pipeline, signer, workspace } = await quizPipeline();
  await pipeline.approvePlan("quiz", { signer });
  const lock = tryLock(workerLockFile(workspace.stateFolder))!;
  onTestFinished(() => lock.release());
  const outcome = await pipeline.certify("quiz", { signer, environment: "north", ...WAIVE });
  expect(outcome.environments.map(({ state }) => state)).toEqual(["certified", "audited"]);
});

test("a workflow that a signature passed by is ended before a worker can resume it", async () => {
  const { pipeline, signer, workspace } = await quizPipeline();
  await pipeline.start("quiz");
  await pipeline.close();
  await pipeline.approvePlan("quiz", { signer });

  const link = await openLink(workspace, {});
  onTestFinished(link.close);
  const id = workflowIdOf(workspace, { dataset: "quiz", version: 1 });
  const status = async () => (await link.client.workflow.getHandle(id).describe()).status.name;
  expect(await status()).toBe("RUNNING");
  await link.tryToWork();
  expect(await status()).toBe("TERMINATED");
  expect((await pipeline.start("quiz")).stage).toBe("certify");
  expect(await status()).toBe("RUNNING");
});
