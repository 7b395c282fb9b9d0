import { expect, test } from "vitest";
import { datasetStatus, pushPin } from "../../../core/pipeline/certifying.ts";
import type { Destination } from "../../../schemas/standing.ts";
import { startUnhelpfulRemote } from "../../stand-ins/git-remote.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { pipelineIn } from "../../support/pipeline.ts";
import { addRemote } from "../../support/remote.ts";
import { importQuiz } from "../../support/small-dataset.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";

async function certifiedQuiz() {
  const place = await temporaryWorkspace();
  await importQuiz(place);
  const { certifyAll, pass, look } = checkpointsOf(place);
  await certifyAll();
  return {
    ...place,
    origin: await addRemote(place),
    pin: () => pass({ kind: "pin" }),
    push: async () => pushPin(place.workspace, (await look()).dataset),
    status: () => datasetStatus(place.workspace, "quiz"),
  };
}

test("a remote that hangs, before or during the push, is given up and can be tried again", async () => {
  const quiz = await certifiedQuiz();
  const silent = {
    code: "push-failed",
    message: expect.stringContaining("git was silent for 2 seconds"),
    hint: expect.stringContaining("remoteSeconds"),
  };
  await quiz.pin();
  await quiz.write("groundseal.yaml", "remoteSeconds: 2\n");
  await quiz.git("remote", "set-url", "origin", await startUnhelpfulRemote("hangs"));
  await expect(quiz.push()).rejects.toMatchObject(silent);
  expect(await quiz.status()).toMatchObject({ awaitsPush: true, pushFailure: silent });

  await quiz.git("remote", "set-url", "origin", quiz.origin.path);
  await quiz.origin.onReceive("sleep 8; exit 1");
  await expect(quiz.push()).rejects.toMatchObject(silent);
  expect(await quiz.origin.tags()).toBe("");

  // A push that is slow, and says that it lives, is not given up.
  await quiz.write("groundseal.yaml", "remoteSeconds: 4\n");
  await quiz.origin.onReceive("for n in 1 2 3 4 5 6; do echo checking; sleep 1; done");
  expect(await quiz.push()).toMatchObject({ pushed: true });
  expect(await quiz.origin.tags()).toBe("quiz/v1");
  expect(await quiz.status()).not.toHaveProperty("pushFailure");
});

test("a push that is repeated goes to the remote and the branch that were first named", async () => {
  const quiz = await certifiedQuiz();
  const backup = await addRemote(quiz, "backup");
  const pipeline = pipelineIn(quiz);
  const push = (to?: Destination) => pipeline.approvePush("quiz", { signer: quiz.signer, ...to });
  await backup.onReceive("echo Closed today.; exit 1");
  await expect(push({ remote: "backup", branch: "review" })).rejects.toThrow("Closed today.");

  await backup.accept();
  expect((await push()).publication).toMatchObject({ remote: "backup", branch: "review" });
  expect([await backup.tags(), await quiz.origin.tags()]).toEqual(["quiz/v1", ""]);
});
