import { existsSync } from "node:fs";
import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { draftPlanApproval, situationOf } from "../../core/pipeline/checkpoints/claims.ts";
import { signDraft } from "../../core/base/records/signing.ts";
import { sshSign } from "../../core/base/records/ssh.ts";
import { currentFacts } from "../../core/pipeline/standing/facts.ts";
import { putJson } from "../../core/base/store/json-blobs.ts";
import { openLink } from "../../temporal/link.ts";
import { taskQueueOf, workflowIdOf } from "../../temporal/names.ts";
import { unwrapFailure } from "../../workflows/failures.ts";
import { overview, REVISION } from "../../workflows/messages.ts";
import { quizPipeline } from "../support/pipeline.ts";

const TARGET = { dataset: "quiz", version: 1 };

/** The quiz, with a Temporal client that goes round the commands' own checks. */
async function quizWithClient() {
  const quiz = await quizPipeline();
  const { client, close } = await openLink(quiz.workspace, {});
  onTestFinished(close);
  const handle = client.workflow.getHandle(workflowIdOf(quiz.workspace, TARGET));
  const send = (name: string, message: unknown) =>
    handle.executeUpdate(name, { args: [message] }).then(
      () => "accepted",
      (error) => unwrapFailure(error)?.code ?? Promise.reject(error),
    );
  return { ...quiz, client, handle, send };
}

test("a malformed Update is refused by its validator, and leaves no history", async () => {
  const { pipeline, handle, send } = await quizWithClient();
  const { hash: snapshot } = await pipeline.start("quiz");
  for (const name of ["advance", "approvePlan", "certify", "approvePush", "reject"]) {
    for (const message of [null, "yes", { snapshot: "../plan.yaml", statement: snapshot }]) {
      expect(await send(name, message)).toBe("usage");
    }
  }
  expect(await send("approvePlan", { snapshot })).toBe("usage");
  const { events } = await handle.fetchHistory();
  expect(events?.filter((it) => it.workflowExecutionUpdateAcceptedEventAttributes)).toHaveLength(1);
});

test("a forged, wrongly-roled or misdirected statement moves nothing", async () => {
  const { pipeline, handle, send, workspace, root, signer, newSigner } = await quizWithClient();
  const { hash: snapshot } = await pipeline.start("quiz");
  const submit = async (name: string, signed: object) =>
    send(name, {
      snapshot,
      waits: true,
      statement: await putJson(await workspace.store(), signed),
    });
  const [auditor, stranger] = [await newSigner("auditor@example.com"), await newSigner("stranger")];
  const key = await readFile(`${auditor.keyFile}.pub`, "utf8");
  await appendFile(join(root, "signers"), `${auditor.name} namespaces="auditor@groundseal" ${key}`);

  const draft = draftPlanApproval(situationOf(await currentFacts(workspace, "quiz")));
  const genuine = await signDraft(workspace, signer, draft);
  const asAuditor = genuine.text.replace(signer.name, auditor.name);
  const forgeries = [
    { ...genuine, signature: "" },
    { ...genuine, text: `${genuine.text} ` },
    { ...genuine, signature: await sshSign(stranger.keyFile, "maintainer", genuine.text) },
    { text: asAuditor, signature: await sshSign(auditor.keyFile, "maintainer", asAuditor) },
    await signDraft(workspace, auditor, draft, ["auditor"]),
  ];
  for (const forgery of forgeries) expect(await submit("approvePlan", forgery)).toBe("not-allowed");
  expect(await submit("approvePush", genuine)).toBe("not-allowed");
  expect(await send("approvePlan", { snapshot, statement: "0".repeat(64) })).not.toBe("accepted");
  expect(await handle.query(overview)).toEqual({ stage: "plan", workingOn: [] });
  expect(existsSync(join(root, "certifications/quiz"))).toBe(false);

  expect(await submit("approvePlan", genuine)).toBe("accepted");
  expect((await handle.query(overview)).stage).toBe("certify");
});

test("a workflow of another revision is started afresh, and one of this revision is kept", async () => {
  const { pipeline, client, handle, workspace, signer } = await quizWithClient();
  const old = await client.workflow.start("certification", {
    workflowId: handle.workflowId,
    taskQueue: taskQueueOf(workspace),
    args: [TARGET],
    memo: { revision: REVISION - 1 },
  });
  await pipeline.start("quiz");
  const ended = await client.workflow.getHandle(old.workflowId, old.firstExecutionRunId).describe();
  expect(ended.status.name).toBe("TERMINATED");

  const { runId } = await handle.describe();
  expect((await pipeline.approvePlan("quiz", { signer })).stage).toBe("certify");
  expect(await handle.describe()).toMatchObject({ runId, memo: { revision: REVISION } });
});
