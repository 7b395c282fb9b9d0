import { EventEmitter, once } from "node:events";

/**
 * Decides when a worker asks for another batch: one at a time, and only when no slot of its own
 * waits to start. The rest stays in the queue, for whichever worker is free first.
 */
export class Intake {
  #concurrency = 1;
  #inHand = 0;
  #request: object | undefined;
  readonly #changes = new EventEmitter().setMaxListeners(0);

  /** Resolves when it is time to ask. The request stands until `take` or `withdraw`. */
  async request(signal: AbortSignal): Promise<object> {
    while (this.#request || this.#inHand > this.#concurrency) {
      await once(this.#changes, "change", { signal });
    }
    return (this.#request = {});
  }

  withdraw(request: object): void {
    if (this.#request === request) this.#request = undefined;
    this.#changes.emit("change");
  }

  take(slots: number, concurrency: number): void {
    this.#request = undefined;
    this.#concurrency = concurrency;
    this.#inHand += slots;
    this.#changes.emit("change");
  }

  finishSlot(): void {
    this.#inHand -= 1;
    this.#changes.emit("change");
  }
}
