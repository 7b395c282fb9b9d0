import { fork } from "node:child_process";
import { fromFailure } from "../../base/errors.ts";
import { packageFile } from "../../base/system.ts";
import type { JobInput, JobName, JobResult, Request, Response } from "./messages.ts";

/** Timers overflow past this. */
const MAX_MILLISECONDS = 2 ** 31 - 1;

export interface JobLimits {
  seconds?: number;
  memoryMiB?: number;
  signal?: AbortSignal;
}

export class ChildEnded extends Error {
  readonly reason: "time" | "memory" | "cancelled" | "crash";

  constructor(reason: ChildEnded["reason"], detail: string = reason) {
    super(`DuckDB's process ended: ${detail}`);
    this.reason = reason;
  }
}

/** One process with DuckDB in it. It ends when its parent does, and never keeps the parent alive. */
export class Child {
  /** The session that it entered last. */
  session: string | undefined;
  isAlive = true;
  readonly #process = fork(packageFile("dist", "duckdb-child.js"), {
    execArgv: [],
    // It runs what agents write, so it gets none of the parent's secrets.
    env: { TZ: "UTC", SystemRoot: process.env.SystemRoot },
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  readonly #ended: Promise<void>;
  #settle: ((response: Response | ChildEnded) => void) | undefined;

  constructor() {
    this.#ended = new Promise((resolve) => {
      const onEnd = (detail: string): void => {
        this.isAlive = false;
        this.#settle?.(new ChildEnded("crash", detail));
        resolve();
      };
      this.#process.on("error", (error) => onEnd(error.message));
      this.#process.on("close", (status, signal) => onEnd(signal ?? `status ${status ?? 0}`));
    });
    this.#process.on("message", (response: Response) => this.#settle?.(response));
  }

  async run<Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    { seconds, memoryMiB, signal }: JobLimits = {},
  ): Promise<JobResult<Name>> {
    if (signal?.aborted) throw new ChildEnded("cancelled");
    if (!this.isAlive) throw new ChildEnded("crash");
    const cancel = (): void => this.#settle?.(new ChildEnded("cancelled"));
    const timer = setTimeout(
      () => this.#settle?.(new ChildEnded("time")),
      Math.min((seconds ?? Infinity) * 1000, MAX_MILLISECONDS),
    );
    signal?.addEventListener("abort", cancel);
    const response = await new Promise<Response | ChildEnded>((resolve) => {
      this.#settle = resolve;
      this.#process.send({ name, input, memoryMiB } satisfies Request);
    });
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);

    if (response instanceof ChildEnded || response.kind === "out-of-memory") {
      await this.kill();
      throw response instanceof ChildEnded ? response : new ChildEnded("memory");
    }
    // While a job runs, its timer keeps the parent alive.
    this.#process.unref();
    this.#process.channel?.unref();
    if (response.kind === "failure") throw fromFailure(response.failure);
    return response.result as JobResult<Name>;
  }

  async kill(): Promise<void> {
    this.isAlive = false;
    this.#process.ref();
    this.#process.channel?.ref();
    this.#process.kill("SIGKILL");
    await this.#ended;
  }
}
