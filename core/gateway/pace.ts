import { setTimeout as sleep } from "node:timers/promises";
import type { Pace } from "../../schemas/environment.ts";

/** Lets the queries of all runs in one environment through in order of arrival. */
export class Pacer {
  readonly #pace: Pace;
  #queue: Promise<unknown> = Promise.resolve();
  #running = 0;
  #lastStart = -Infinity;
  #onVacancy: (() => void) | undefined;

  constructor(pace: Pace) {
    this.#pace = pace;
  }

  /** Waits for a turn, and returns the function that ends it. Throws if the run has stopped. */
  turn(signal: AbortSignal): Promise<() => void> {
    const turn = this.#queue.then(() => this.#enter(signal));
    this.#queue = turn.catch(() => undefined);
    return turn;
  }

  async #enter(signal: AbortSignal): Promise<() => void> {
    const { concurrentQueries = Infinity, queriesPerSecond = Infinity } = this.#pace;
    signal.throwIfAborted();
    if (this.#running >= concurrentQueries) {
      await new Promise<void>((resolve) => (this.#onVacancy = resolve));
    }
    const wait = this.#lastStart + 1000 / queriesPerSecond - performance.now();
    if (wait > 0) await sleep(Math.ceil(wait), undefined, { signal });
    signal.throwIfAborted();
    this.#lastStart = performance.now();
    this.#running += 1;
    return () => {
      this.#running -= 1;
      this.#onVacancy?.();
    };
  }
}
