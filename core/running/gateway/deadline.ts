/** A longer timer would overflow, and fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** A run's time limit. It stands still while the harness keeps the agent waiting. */
export class Deadline {
  readonly #onExpiry: () => void;
  #remainingMs: number;
  #runningSince = 0;
  #holds = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(seconds: number, onExpiry: () => void) {
    this.#remainingMs = Math.min(seconds * 1000, MAX_TIMER_MS);
    this.#onExpiry = onExpiry;
    this.#resume();
  }

  async excluding<Value>(waiting: Promise<Value>): Promise<Value> {
    if (this.#holds++ === 0) this.#pause();
    try {
      return await waiting;
    } finally {
      if (--this.#holds === 0) this.#resume();
    }
  }

  cancel(): void {
    this.#holds = Infinity;
    clearTimeout(this.#timer);
  }

  #pause(): void {
    clearTimeout(this.#timer);
    this.#remainingMs -= performance.now() - this.#runningSince;
  }

  #resume(): void {
    this.#runningSince = performance.now();
    this.#timer = setTimeout(this.#onExpiry, Math.max(0, this.#remainingMs));
  }
}
