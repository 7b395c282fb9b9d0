import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import type { TemporalSettings } from "../../schemas/settings.ts";
import { connectTemporal, type TemporalSession } from "../../temporal/connect.ts";

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "groundseal é-")));
  onTestFinished(() => {
    for (const pid of serversUnder(folder)) process.kill(pid, "SIGKILL");
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  });
  return folder;
}

/** Asks `ps`, so that the answer does not come from the code under test. */
export function serversUnder(folder: string) {
  // Only the random end of the name is compared: `ps` shows other letters by locale.
  const ending = folder.split("é").at(-1)!;
  return execFileSync("/bin/ps", ["-Aww", "-o", "pid=", "-o", "args="], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.includes("start-dev") && line.includes(`${ending}/`))
    .map((line) => Number.parseInt(line));
}

export async function connect(stateFolder: string, settings: TemporalSettings = {}) {
  const notices: string[] = [];
  const logged: string[] = [];
  const log = pino({}, { write: (line) => logged.push(line) });
  const onNotice = (message: string) => notices.push(message);
  const session = await connectTemporal({ stateFolder, settings, log, onNotice });
  onTestFinished(session.close);
  return { ...session, notices, logged };
}

/** Another process that holds the server, leading its own process group as a shell's job does. */
export function startCommand(stateFolder: string, ...args: string[]) {
  const script = join(import.meta.dirname, "holding-command.ts");
  const child = spawn(process.execPath, ["--import", "tsx", script, stateFolder, ...args], {
    detached: true,
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const ended = once(child, "exit").then(([status, signal]) => signal ?? status);
  return {
    ready: Promise.race([once(child.stdout, "data"), ended]),
    finish: () => (child.stdin.end(), ended),
    signal: (name: NodeJS.Signals) => (process.kill(-child.pid!, name), ended),
  };
}

export async function leaveOrphan(stateFolder: string) {
  const command = startCommand(stateFolder);
  await command.ready;
  await command.signal("SIGKILL");
  return serversUnder(stateFolder)[0];
}

export async function leaveMark({ client }: TemporalSession) {
  await client.workflow.start("unserved", { workflowId: "mark", taskQueue: "nobody" });
}

export function hasMark({ client }: TemporalSession) {
  return client.workflow
    .getHandle("mark")
    .describe()
    .then(
      () => true,
      (error) => (error.name === "WorkflowNotFoundError" ? false : Promise.reject(error)),
    );
}
