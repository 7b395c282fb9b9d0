import { spawn } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { Worker } from "@temporalio/worker";
import { expect, onTestFinished, test } from "vitest";
import { openSqlite } from "../../core/base/system/sqlite.ts";
import {
  connect,
  hasMark,
  leaveMark,
  leaveOrphan,
  scratchFolder,
  serversUnder,
  startCommand,
} from "./state-folder.ts";

const PATIENCE = { timeout: 60_000, interval: 10 };
const recordIn = (state: string) => join(state, "temporal", "server.json");

test("commands that start at once share one server, and the last one out stops it", async () => {
  const state = scratchFolder();
  const link = join(scratchFolder(), "link");
  fs.symlinkSync(state, link);
  const commands = [startCommand(state), startCommand(link), startCommand(state)];
  await Promise.all(commands.map((command) => command.ready));
  const servers = serversUnder(state);
  expect(servers).toHaveLength(1);

  expect(await commands[0].finish()).toBe(0);
  expect(serversUnder(state)).toEqual(servers);
  expect(await Promise.all([commands[1].finish(), commands[2].finish()])).toEqual([0, 0]);
  expect(serversUnder(state)).toEqual([]);
});

test("Ctrl-C leaves the server to a command that cleans up, and no process behind", async () => {
  const state = scratchFolder();
  const graceful = startCommand(state, "graceful");
  await graceful.ready;
  expect(await graceful.signal("SIGINT")).toBe(0);
  expect(serversUnder(state)).toEqual([]);

  const stillStarting = startCommand(state);
  await expect.poll(() => serversUnder(state), PATIENCE).toHaveLength(1);
  expect(await stillStarting.signal("SIGINT")).toBe("SIGINT");
  expect(serversUnder(state)).toEqual([]);
});

test("a killed command's server is taken over, but not by a copy of the workspace", async () => {
  const [state, copy] = [scratchFolder(), scratchFolder()];
  const orphan = await leaveOrphan(state);
  fs.cpSync(state, copy, { recursive: true });
  const inCopy = await connect(copy);
  await leaveMark(inCopy);
  await inCopy.close();

  const session = await connect(state);
  expect(serversUnder(state)).toEqual([orphan]);
  expect(await hasMark(session)).toBe(false);
  await session.close();
  expect([...serversUnder(state), ...serversUnder(copy)]).toEqual([]);
});

test.each([
  ["was never recorded", (state: string) => fs.rmSync(recordIn(state))],
  ["lost its file", (state: string) => fs.rmSync(join(state, "temporal.db"))],
  ["lost the whole state folder", (state: string) => fs.rmSync(state, { recursive: true })],
])("an orphaned server that %s is replaced", async (_, damage) => {
  const state = scratchFolder();
  const orphan = await leaveOrphan(state);
  expect(orphan).toBeDefined();
  damage(state);
  const session = await connect(state);
  await leaveMark(session);
  expect(serversUnder(state)).toHaveLength(1);
  expect(serversUnder(state)).not.toContain(orphan);
  expect(session.notices).toEqual([]);
});

test("an orphaned server is stopped when its workspace has moved", async () => {
  const root = scratchFolder();
  await leaveOrphan(join(root, "before"));
  fs.renameSync(join(root, "before"), join(root, "after"));
  await (await connect(join(root, "after"))).close();
  expect(serversUnder(root)).toEqual([]);
});

test("a stranger that has the recorded pid is neither trusted nor killed", async () => {
  const state = scratchFolder();
  const first = await connect(state);
  await leaveMark(first);
  const record = JSON.parse(fs.readFileSync(recordIn(state), "utf8"));
  await first.close();
  const stranger = spawn("sleep", ["600"]);
  onTestFinished(() => void stranger.kill());
  fs.writeFileSync(recordIn(state), JSON.stringify({ ...record, pid: stranger.pid }));

  const second = await connect(state);
  expect(await hasMark(second)).toBe(true);
  await second.close();
  expect([stranger.exitCode, stranger.signalCode]).toEqual([null, null]);
});

test("a workflow carries on when the server is killed under it, and logs to our log", async () => {
  const state = scratchFolder();
  const session = await connect(state);
  const worker = await Worker.create({
    connection: await session.workerConnection(),
    taskQueue: "words",
    workflowsPath: join(import.meta.dirname, "waiting-workflow.ts"),
  });
  await worker.runUntil(async () => {
    const options = { workflowId: "word", taskQueue: "words" };
    const workflow = await session.client.workflow.start("waitForWord", options);
    const result = workflow.result();
    await workflow.executeUpdate("ping");
    process.kill(serversUnder(state)[0], "SIGKILL");
    await workflow.executeUpdate("say", { args: ["again"] });
    expect(await result).toBe("again");
  });
  await session.close();
  expect(session.notices).toEqual([expect.stringContaining("Starting it again")]);
  expect(session.logged.join()).toContain("waiting for a word");
  expect(serversUnder(state)).toEqual([]);
});

test("a worker that connects while the server is down waits for it to start again", async () => {
  const state = scratchFolder();
  const session = await connect(state);
  process.kill(serversUnder(state)[0], "SIGKILL");
  const connection = await session.workerConnection();
  expect((await connection.workflowService.getSystemInfo({})).serverVersion).toMatch(/^1\./);
  expect(session.notices).toEqual([expect.stringContaining("Starting it again")]);
});

test("a corrupt file and an incompatible one are set aside", async () => {
  const state = scratchFolder();
  const file = join(state, "temporal.db");
  fs.writeFileSync(file, "not a database ".repeat(100));
  const afterCorruption = await connect(state);
  await leaveMark(afterCorruption);
  await afterCorruption.close();
  expect(afterCorruption.notices).toEqual([expect.stringContaining("temporal.db.set-aside")]);
  expect(fs.readFileSync(`${file}.set-aside`, "utf8")).toContain("not a database");

  openSqlite(file).exec("DROP TABLE cluster_metadata_info").close();
  const afterUpgrade = await connect(state);
  expect(afterUpgrade.notices).toEqual([expect.stringContaining("temporal.db.set-aside")]);
  expect(await hasMark(afterUpgrade)).toBe(false);
});
