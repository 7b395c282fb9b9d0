import type { Outage } from "../models/failure.ts";

/** What one run met at its providers. Times are by `performance.now()`, and may be told late. */
export class Outages {
  readonly #failures: { model: string; outage: Outage; at: number }[] = [];
  readonly #lastGoodCall = new Map<string, number>();

  failed(model: string, outage: Outage, at: number): void {
    this.#failures.push({ model, outage, at });
  }

  replied(model: string, askedAt: number): void {
    this.#lastGoodCall.set(model, Math.max(askedAt, this.#lastGoodCall.get(model) ?? 0));
  }

  /**
   * Only a call that began after an outage shows that the agent got past it. An outage after the
   * answer was submitted cannot have spoiled it.
   */
  unmended(submittedAt = Infinity): Outage | undefined {
    return this.#failures.findLast(
      ({ model, at }) => at < submittedAt && at > (this.#lastGoodCall.get(model) ?? 0),
    )?.outage;
  }
}
