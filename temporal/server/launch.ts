import { spawn, type ChildProcess } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/base/errors.ts";
import { localEndpoint } from "./endpoint.ts";
import type { ServerFiles } from "./files.ts";
import { LOOPBACK, probe } from "./ports.ts";
import { identifyingArguments, killServers } from "./processes.ts";

export type Launch = { kind: "ready"; pid: number } | { kind: "failed"; cause: string };

const START_MILLISECONDS = 60_000;
const POLL_MILLISECONDS = 10;
const COMPLAINT_LENGTH = 500;

const PRAGMAS = ["journal_mode=WAL", "synchronous=NORMAL"];
const DYNAMIC_CONFIG = [
  "frontend.enableServerVersionCheck=false",
  // With one partition a task never waits to be forwarded to the partition that has the poller.
  "matching.numTaskqueueReadPartitions=1",
  "matching.numTaskqueueWritePartitions=1",
];

const children = new Set<ChildProcess>();

/** Starts one server process and waits until it answers. A failure leaves no process. */
export async function launch(binary: string, files: ServerFiles, port: number): Promise<Launch> {
  const child = spawnServer(binary, files, port);
  const ended = new AbortController();
  child.once("error", (error) => ended.abort(messageOf(error)));
  child.once("exit", (status, signal) => ended.abort(`it ended with ${signal ?? status ?? 0}`));

  // The SDK takes about as long to load as the server takes to boot, so the two overlap.
  await import("@temporalio/worker");
  if ((await answers(port, ended.signal)) && child.pid) return { kind: "ready", pid: child.pid };

  const fallback = ended.signal.aborted ? String(ended.signal.reason) : "it did not answer in time";
  killServers(files.database);
  return { kind: "failed", cause: complaintIn(files.output) ?? fallback };
}

/** Waits for those of the killed servers that are our children, so that none stays as a zombie. */
export async function untilReaped(pids: number[]): Promise<void> {
  while ([...children].some(({ pid }) => pid && pids.includes(pid))) await sleep(2);
}

function spawnServer(binary: string, files: ServerFiles, port: number): ChildProcess {
  const args = [
    ...identifyingArguments(files.database),
    ...["--ip", LOOPBACK, "--port", String(port), "--log-level", "error"],
    ...PRAGMAS.flatMap((pragma) => ["--sqlite-pragma", pragma]),
    ...DYNAMIC_CONFIG.flatMap((value) => ["--dynamic-config-value", value]),
  ];
  const variables = Object.entries(process.env).filter(([name]) => !name.startsWith("TEMPORAL_"));
  const output = openSync(files.output, "w");
  try {
    // Detached, it gets no Ctrl-C from the terminal and can go on serving other commands.
    const child = spawn(binary, args, {
      cwd: files.folder,
      env: Object.fromEntries(variables),
      detached: true,
      stdio: ["ignore", output, output],
    });
    child.unref();
    if (child.pid) children.add(child.once("exit", () => children.delete(child)));
    return child;
  } finally {
    closeSync(output);
  }
}

async function answers(port: number, ended: AbortSignal): Promise<boolean> {
  const { Connection } = await import("@temporalio/client");
  const { namespace, options } = localEndpoint(port);
  const connection = Connection.lazy({ ...options, interceptors: [] });
  const isServing = (): Promise<boolean> =>
    connection
      .withDeadline(Date.now() + 2000, () =>
        connection.workflowService.describeNamespace({ namespace }),
      )
      .then(
        () => true,
        () => false,
      );
  try {
    const deadline = performance.now() + START_MILLISECONDS;
    while (!ended.aborted && performance.now() < deadline) {
      if (!(await probe(LOOPBACK, port)) && (await isServing())) return true;
      await sleep(POLL_MILLISECONDS);
    }
    return false;
  } finally {
    await connection.close();
  }
}

/** The server gives a chain of causes, with the root last, so a long one keeps its end. */
function complaintIn(output: string): string | undefined {
  const chain = /^(?:Error|panic): (.+)/m.exec(readFileSync(output, "utf8"))?.[1];
  return chain && chain.length > COMPLAINT_LENGTH ? `…${chain.slice(-COMPLAINT_LENGTH)}` : chain;
}
