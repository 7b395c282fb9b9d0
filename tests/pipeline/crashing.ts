import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { TestContext } from "vitest";
import { packageFile } from "../../core/base/system/package-files.ts";
import { openPipeline, type Pipeline } from "../../temporal/pipeline.ts";
import { importQuiz } from "../support/small-dataset.ts";
import { temporaryWorkspace } from "../support/workspace.ts";
import { serversUnder } from "../temporal/state-folder.ts";

export interface Crash {
  /** Matches the path of the record after which the signal is sent. */
  after: RegExp;
  victim: "itself" | "server";
  signal?: NodeJS.Signals;
}

/** Loaded into a command, it strikes in the instant that a record appears, however busy the machine. */
function tripwire(root: string, { after, victim, signal = "SIGKILL" }: Crash) {
  const serverRecord = JSON.stringify(join(root, ".groundseal/temporal/server.json"));
  const pid =
    victim === "itself" ? "process.pid" : `JSON.parse(fs.readFileSync(${serverRecord})).pid`;
  const source = `
    import fs from "node:fs";
    import { syncBuiltinESMExports } from "node:module";
    const { rename } = fs.promises;
    let isArmed = true;
    fs.promises.rename = async (from, to) => {
      await rename(from, to);
      if (!isArmed || !${after}.test(to)) return;
      isArmed = false;
      process.kill(${pid}, "${signal}");
    };
    syncBuiltinESMExports();`;
  return ["--import", `data:text/javascript,${encodeURIComponent(source)}`];
}

export type CrashSite = Awaited<ReturnType<typeof crashSite>>;

/** The quiz in a workspace of its own. It takes the context so that tests can run side by side. */
export async function crashSite({ onTestFinished }: Pick<TestContext, "onTestFinished">) {
  const place = await temporaryWorkspace({ shared: true });
  const { root, env, folder, workspace } = place;
  const servers = () => serversUnder(folder);
  onTestFinished(async () => {
    for (const pid of servers()) process.kill(pid, "SIGKILL");
    await place.cleanup();
  });
  await importQuiz(place);

  function launch(args: string[], crash?: Crash) {
    const preload = crash ? tripwire(root, crash) : [];
    const command = [...preload, packageFile("dist", "cli.js"), ...args];
    const child = spawn(process.execPath, command, { cwd: root, env });
    onTestFinished(() => void child.kill("SIGKILL"));
    let said = "";
    child.stdout.resume();
    child.stderr.on("data", (text) => (said += text));
    const ended = once(child, "close").then(([status, signal]) => signal ?? status);
    return { child, ended, said: () => said };
  }

  return {
    ...place,
    servers,
    launch,
    /** As after a crash, which sends the next signature through Temporal whatever follows it. */
    leaveServerRecord: () => place.write(".groundseal/temporal/server.json", ""),
    async startWorker(crash?: Crash) {
      const worker = launch(["worker"], crash);
      await Promise.race([once(worker.child.stderr, "data"), worker.ended]);
      if (!worker.said().includes("Working on")) throw new Error(worker.said());
      return worker;
    },
    /** What one command does, without loading the SDK anew. */
    async command<Result>(work: (pipeline: Pipeline) => Promise<Result>) {
      const pipeline = openPipeline(workspace);
      return work(pipeline).finally(() => pipeline.close());
    },
  };
}
