import { execFileSync, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { copyFileSync, mkdirSync, openSync } from "node:fs";
import { rm, symlink } from "node:fs/promises";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { packageFile } from "../../../core/base/system/package-files.ts";
import { run as runProgram } from "../../support/workspace.ts";
import { variantWorkspace } from "./variants.ts";

afterEach(() => void vi.unstubAllEnvs());

const ONE_RUN = ["--import", "tsx", join(import.meta.dirname, "one-run.ts")];
const isRunning = (command: string) =>
  execFileSync("ps", ["-eo", "args"], { encoding: "utf8" }).split("\n").includes(command);
const eventually = { timeout: 60_000 };

// Each probe runs without the sandbox too, which shows that it can find what it looks for.
test.each([
  ["required", "refused"],
  ["none", "reached"],
])("with sandbox: %s, a listener on this machine is %s", async (sandbox, output) => {
  const listener = createServer((socket) => socket.destroy());
  await once(listener.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void listener.close());
  const { node, run } = await variantWorkspace({ sandbox });
  const agent = await node(`
    const socket = (await import("node:net")).connect(Number(task.input), "127.0.0.1");
    // The sandbox's own gateway may have the same port. It would not hang up.
    socket.resume().setTimeout(30_000, () => socket.destroy(new Error()));
    socket.on("close", (failed) => console.log(failed ? "refused" : "reached")).on("error", () => {});`);
  const { ending } = await run(agent, { input: String((listener.address() as AddressInfo).port) });
  expect(ending).toMatchObject({ output });
});

test.each([
  ["required", "mounted venv "],
  ["none", "mounted venv truth store home "],
])("with sandbox: %s, a mount above the workspace and home shows: %s", async (sandbox, output) => {
  const { shell, run, write, folder } = await variantWorkspace({ sandbox });
  vi.stubEnv("HOME", join(folder, "home"));
  const files = [
    await write("../beside", "mounted "),
    await write("variants/venv/file", "venv "),
    await write("datasets/d/e/cases/a.yaml", "truth "),
    await write(".groundseal/store.db", "store "),
    await write("../home/note", "home "),
  ];
  const agent = await shell(`cat ${files.join(" ")}; true`, { mounts: [folder, "venv"] });
  expect((await run(agent)).ending).toMatchObject({ output });
});

test("a mount cannot be written, and a link in it leads nowhere hidden", async () => {
  const { shell, run, write, root } = await variantWorkspace();
  await write("variants/venv/file", "kept");
  await symlink(await write("datasets/truth", "truth"), join(root, "variants/venv/link"));
  const agent = await shell("(echo x > venv/file); cat venv/link venv/file; true", {
    mounts: ["venv"],
  });
  expect((await run(agent)).ending).toMatchObject({ output: "kept" });
});

test.each(["..", "../datasets/d", "~", "/"])("mounting %s is refused", async (mount) => {
  const { shell, write } = await variantWorkspace();
  await write("datasets/d/plan.yaml", "");
  const agent = await shell("true", { mounts: [mount] });
  await expect(agent.preflight()).rejects.toThrow("is out of every agent's reach");
});

test("a sandbox that cannot start is a harness fault", async () => {
  const { shell, run, write } = await variantWorkspace();
  const mounted = await write("variants/data", "");
  const agent = await shell("echo fine", { mounts: ["data"] });
  await agent.preflight();
  await rm(mounted);
  expect((await run(agent)).ending).toMatchObject({ outcome: "harness-fault", cause: "start" });
});

test("a process that detaches itself ends with its run", async () => {
  const { shell, run } = await variantWorkspace();
  const sleeper = `sleep 100.${randomInt(1e9)}`;
  const script = `setsid ${sleeper} & until ps -eo args | grep -qx '${sleeper}'; do :; done; echo done`;
  expect((await run(await shell(script))).ending).toMatchObject({ output: "done" });
  await vi.waitFor(() => expect(isRunning(sleeper)).toBe(false), eventually);
});

test.each(["required", "none"])(
  "with sandbox: %s, a killed parent leaves no agent",
  async (sandbox) => {
    const { shell, root } = await variantWorkspace({ sandbox });
    const sleeper = `sleep 100.${randomInt(1e9)}`;
    await shell(`${sleeper} & wait`);
    const parent = spawn(process.execPath, [...ONE_RUN, root], { stdio: "ignore" });
    onTestFinished(() => void parent.kill("SIGKILL"));
    await vi.waitFor(() => expect(isRunning(sleeper)).toBe(true), eventually);
    parent.kill("SIGKILL");
    await vi.waitFor(() => expect(isRunning(sleeper)).toBe(false), eventually);
  },
);

test("a Node in the home folder is found, and neither the home nor an open file comes with it", async () => {
  const { shell, write, root, folder } = await variantWorkspace();
  const home = join(folder, "home");
  const node = join(home, ".nvm/bin/node");
  const note = await write("../home/note", "private");
  mkdirSync(join(node, ".."), { recursive: true });
  copyFileSync(process.execPath, node);
  await shell(`node -p process.execPath; cat ${note} /dev/fd/40; true`);
  const parent = spawn(node, [...ONE_RUN, root], {
    env: { ...process.env, HOME: home },
    stdio: ["ignore", "pipe", ...Array(38).fill("ignore"), openSync(note, "r")],
  });
  const [printed] = await once(parent.stdout as NodeJS.ReadableStream, "data");
  expect(JSON.parse(printed)).toMatchObject({ output: node });
});

test("with no sandbox to be had, running is refused and the setting is named", async () => {
  const { shell, root, folder } = await variantWorkspace();
  await shell("echo fine");
  const options = { cwd: packageFile(), env: { PATH: folder } };
  const { json } = await runProgram(process.execPath, [...ONE_RUN, root], options);
  expect(json).toMatchObject({
    code: "no-sandbox",
    hint: expect.stringContaining("sandbox: none"),
  });
});
