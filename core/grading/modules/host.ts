import { spawn, type ChildProcess } from "node:child_process";
import { tmpdir } from "node:os";
import { z } from "zod";

const HEAP_MEGABYTES = 512;
const LOAD_SECONDS = 30;

// The module runs in a thread, so that the process still notices when its parent dies mid-loop.
const THREAD = `
const { parentPort } = require("node:worker_threads");
let check;
parentPort.on("message", async ({ source, input }) => {
  try {
    if (source === undefined) {
      const json = JSON.stringify({ result: await check(input) });
      return parentPort.postMessage(JSON.parse(json));
    }
    check = (await import("data:text/javascript;base64," + source)).default;
    if (typeof check !== "function") throw new Error("its default export is not a function");
    parentPort.postMessage({ result: true });
  } catch (error) {
    parentPort.postMessage({ failure: String(error).replace(/data:text\\S+/g, "the module") });
  }
});`;
const PROGRAM = `
const thread = new (require("node:worker_threads").Worker)(${JSON.stringify(THREAD)}, {
  eval: true,
  resourceLimits: { maxOldGenerationSizeMb: ${HEAP_MEGABYTES} },
});
thread.on("message", (reply) => process.send(reply));
thread.on("error", (error) => process.send({ failure: String(error), isFatal: true }));
thread.on("exit", (status) => process.send({ failure: "it exited with status " + status, isFatal: true }));
process.on("message", (request) => thread.postMessage(request));
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));`;

const Reply = z.union([
  z.object({ failure: z.string(), isFatal: z.boolean().optional() }),
  z.object({ result: z.unknown().optional() }),
]);
type Reply = z.infer<typeof Reply>;

export interface ModuleHost {
  /** One call at a time. */
  call(input: object, seconds: number): Promise<Reply | { unloadable: string }>;
  close(): void;
}

/** Runs a module in a process that has no environment, and starts another if that one is lost. */
export function moduleHost(readSource: () => Promise<Buffer>): ModuleHost {
  let child: ChildProcess | undefined;
  const close = (): void => {
    child?.kill("SIGKILL");
    child = undefined;
  };
  return {
    async call(input, seconds) {
      if (!child?.connected) {
        const source = (await readSource()).toString("base64");
        child = spawn(process.execPath, ["-e", PROGRAM], {
          cwd: tmpdir(),
          env: {},
          stdio: ["ignore", "ignore", "ignore", "ipc"],
        });
        const loaded = await ask(child, { source }, LOAD_SECONDS);
        if ("failure" in loaded) {
          close();
          return { unloadable: loaded.failure };
        }
      }
      const reply = await ask(child, { input }, seconds);
      if ("failure" in reply && reply.isFatal) close();
      return reply;
    },
    close,
  };
}

function ask(child: ChildProcess, request: object, seconds: number): Promise<Reply> {
  return new Promise((resolve) => {
    const settle = (reply: unknown): void => {
      clearTimeout(timer);
      child.removeAllListeners("message").removeAllListeners("exit");
      resolve(Reply.parse(reply));
    };
    const lose = (failure: string): void => settle({ failure, isFatal: true });
    const timer = setTimeout(() => lose(`it ran for over ${seconds} s`), seconds * 1000);
    child.once("message", settle).once("exit", () => lose("its process ended"));
    child.removeAllListeners("error").on("error", (error) => lose(error.message));
    child.send(request);
  });
}
