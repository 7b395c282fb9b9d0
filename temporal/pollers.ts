import { once } from "node:events";
import type { Worker } from "@temporalio/worker";

/** One process's SDK workers, one for each task queue. If one fails, all stop. */
export class Pollers {
  /** Settles once all have ended, with the first failure. */
  readonly ended: Promise<void>;
  readonly #stopping = new AbortController();
  readonly #started = new Map<string, Promise<unknown>>();
  readonly #lives: Promise<void>[] = [];

  constructor() {
    this.ended = once(this.#stopping.signal, "abort").then(async () => {
      await Promise.allSettled(this.#lives);
      await Promise.all(this.#lives);
    });
  }

  /** Does nothing if the queue is polled already, or all were told to stop. */
  async start(queue: string, create: () => Promise<Worker>): Promise<void> {
    if (!this.#started.has(queue) && !this.#stopping.signal.aborted) {
      const creating = create();
      const life = creating.then((worker) => this.#run(worker));
      life.catch(() => this.stop());
      this.#lives.push(life);
      this.#started.set(queue, creating);
    }
    await this.#started.get(queue);
  }

  stop(): void {
    this.#stopping.abort();
  }

  #run(worker: Worker): Promise<void> {
    const running = worker.run();
    const shutDown = (): void => {
      if (worker.getState() === "RUNNING") worker.shutdown();
    };
    const { signal } = this.#stopping;
    if (signal.aborted) shutDown();
    else signal.addEventListener("abort", shutDown);
    return running;
  }
}
