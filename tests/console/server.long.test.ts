import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { tryLock } from "../../core/base/system/file-lock.ts";
import { packageFile } from "../../core/base/system/package-files.ts";
import { startUnhelpfulRemote } from "../stand-ins/git-remote.ts";
import { checkpointsOf } from "../support/checkpoints.ts";
import { addRemote } from "../support/remote.ts";
import { importQuiz } from "../support/small-dataset.ts";
import { temporaryWorkspace, type TemporaryWorkspace } from "../support/workspace.ts";

async function serve({ root, env }: TemporaryWorkspace) {
  const command = [packageFile("dist", "cli.js"), "serve", "--port", "0", "--json"];
  const child = spawn(process.execPath, command, { cwd: root, env });
  const exited = once(child, "exit");
  let said = "";
  child.stderr.setEncoding("utf8").on("data", (text) => (said += text));
  const stop = async (signal: NodeJS.Signals = "SIGTERM") => (
    child.kill(signal),
    (await exited)[0]
  );
  onTestFinished(() => stop());
  const url = new URL(JSON.parse(String((await once(child.stdout, "data"))[0])).url);
  const headers = { authorization: `Bearer ${url.searchParams.get("token")}` };
  return {
    stop,
    says: (text: string) => vi.waitFor(() => expect(said).toContain(text), { timeout: 30_000 }),
    post: async (path: string, input: object): Promise<any> => {
      const sent = { ...headers, "content-type": "application/json" };
      const request = { method: "POST", headers: sent, body: JSON.stringify(input) };
      return (await fetch(new URL(path, url), request)).json();
    },
    read: async (path: string): Promise<any> =>
      (await fetch(new URL(path, url), { headers })).json(),
  };
}

test("commands attach to the console's worker, and work alone once it stops", async () => {
  const place = await temporaryWorkspace();
  await importQuiz(place);
  const served = await serve(place);
  await served.says("The worker is up");
  const before = await served.read("/api/revision");

  // A command starts a worker of its own only if it gets this lock.
  expect(tryLock(join(place.workspace.stateFolder, "locks", "worker"))).toBeUndefined();
  const approved = await place.cli("approve", "plan", "quiz", "--yes", "--json");
  expect(approved.json).toMatchObject({ stage: "certify" });
  expect((await served.read("/api/revision")).revision).not.toBe(before.revision);

  expect(await served.stop("SIGINT")).toBe(0);
  expect((await place.cli("start", "quiz", "--json")).json).toMatchObject({ stage: "certify" });
});

test("the console still reads when Temporal cannot start, and says why", async () => {
  const place = await temporaryWorkspace();
  await importQuiz(place);
  const env = { ...place.env, GROUNDSEAL_TEMPORAL_BINARY: join(place.folder, "no-such-temporal") };
  const served = await serve({ ...place, env });
  await served.says("No worker is up");

  expect((await served.read("/api/revision")).activity.notices.join()).toMatch(/no-such-temporal/);
  expect(await served.read("/api/session")).toMatchObject({ cannotSign: null });
  expect(await served.stop()).toBe(0);
});

test("a remote that asks for a password fails the push, and nobody is prompted", async () => {
  const place = await temporaryWorkspace();
  await importQuiz(place);
  await checkpointsOf(place).certifyAll();
  await place.git("remote", "add", "origin", await startUnhelpfulRemote("asks"));
  const served = await serve(place);
  const { hash, claims } = await served.read("/api/checkpoint/push?dataset=quiz");

  const { error } = await served.post("/api/approve-push", {
    dataset: "quiz",
    expect: hash,
    claims,
  });
  expect(error.message).toMatch(/could not read Username .*terminal prompts disabled/);
  expect(await served.read("/api/checkpoint/push?dataset=quiz")).toMatchObject({ failure: error });
});

test("a push is watched for silence if the console orders it, and not if the command does", async () => {
  const place = await temporaryWorkspace();
  await importQuiz(place);
  await checkpointsOf(place).certifyAll();
  const origin = await addRemote(place);
  // A watched git is told to give up a slow transfer a little after its own limit.
  await origin.onReceive('echo "limit ${GIT_HTTP_LOW_SPEED_TIME:-none}"; exit 1');
  const served = await serve(place);
  const { hash, claims } = await served.read("/api/checkpoint/push?dataset=quiz");
  const { error } = await served.post("/api/approve-push", {
    dataset: "quiz",
    expect: hash,
    claims,
  });
  expect(error.message).toContain("limit 125");

  // The console's own worker makes this push too.
  const command = await place.cli("approve", "push", "quiz", "--yes", "--json");
  expect(command.json.error.message).toContain("limit none");
});
