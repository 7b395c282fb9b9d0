import { EventEmitter, once } from "node:events";

/**
 * Decides when a worker asks for another batch: one at a time, and only when no slot of its own
 * waits for a seat. The rest stays in the queue, for whichever worker is free first.
 */
export class Intake {
  #seats = 1;
  #inHand = 0;
  #request: object | undefined;
  readonly #changes = new EventEmitter().setMaxListeners(0);

  /** Resolves when it is time to ask. The request stands until `take` or `withdraw`. */
  async request(signal: AbortSignal): Promise<object> {
    while (this.#request || this.#inHand > this.#seats) {
      await once(this.#changes, "change", { signal });
    }
    return (this.#request = {});
  }

  withdraw(request: object): void {
    if (this.#request === request) this.#request = undefined;
    this.#changes.emit("change");
  }

  take(slots: number, seats: number): void {
    this.#request = undefined;
    this.#seats = seats;
    this.#inHand += slots;
    this.#changes.emit("change");
  }

  finishSlot(): void {
    this.#inHand -= 1;
    this.#changes.emit("change");
  }
}
