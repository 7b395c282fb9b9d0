import type { RunOrder, VariantRef } from "../../../schemas/pipeline.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Settings } from "../../../schemas/settings.ts";
import type { Agent } from "../agents/agent.ts";
import type { VariantDefaults } from "../agents/source.ts";
import type { Store } from "../../base/store.ts";
import type { Ending } from "../gateway/ending.ts";
import { GroundsealError } from "../../base/errors.ts";
import { plural, truncate } from "../../base/values.ts";
import {
  backoffMilliseconds,
  FEWEST_ATTEMPTS,
  LONGEST_RETRY_AFTER_SECONDS,
} from "../models/retry.ts";
import type { OrderSetup } from "./variants.ts";

export interface ReadyAgent {
  agent: Agent;
  outage: VariantOutage;
}

/** What the batches of one request share in a worker, whichever environment they belong to. */
export class Job {
  readonly settings: Settings;
  readonly #agentOf: OrderSetup["agentOf"];
  readonly #order: RunOrder;
  readonly #readyAgents = new Map<Hash, Promise<ReadyAgent>>();
  readonly #cancelling = new AbortController();
  readonly #halting = new AbortController();
  #failure: { error: unknown } | undefined;

  constructor(order: RunOrder, { settings, agentOf }: OrderSetup) {
    this.#agentOf = agentOf;
    this.#order = order;
    this.settings = settings;
  }

  /** Fires when the runs that are under way must be given up. */
  get cancelled(): AbortSignal {
    return this.#cancelling.signal;
  }

  /** Fires when no further run may start. */
  get halted(): AbortSignal {
    return this.#halting.signal;
  }

  async checkCancellation(store: Store): Promise<boolean> {
    const { count } = await store.cancellations(this.#order.dataset);
    if (count === this.#order.cancellations) return false;
    this.#halting.abort();
    this.#cancelling.abort();
    return true;
  }

  /** The first error stands for all: the runs beside it have most likely met the same. */
  fail(error: unknown): void {
    this.#failure ??= { error };
    this.#halting.abort();
  }

  throwIfFailed(): void {
    if (this.#failure) throw this.#failure.error;
  }

  /** The variant, once its preflight has passed. That runs once. */
  readyAgent(variant: VariantRef, defaults: VariantDefaults): Promise<ReadyAgent> {
    const ready = this.#readyAgents.get(variant.hash) ?? this.#preflight(variant, defaults);
    this.#readyAgents.set(variant.hash, ready);
    return ready;
  }

  async #preflight(variant: VariantRef, defaults: VariantDefaults): Promise<ReadyAgent> {
    const agent = await this.#agentOf(variant, defaults);
    await agent.preflight();
    return { agent, outage: new VariantOutage(variant.name, this.settings.outageSeconds) };
  }
}

type Fault = Extract<Ending, { outcome: "harness-fault" }>;

/**
 * One variant's faults since its last counted run. All of its runs wait together, so an outage costs
 * a few waves of faults and not one for every slot. Runs that were under way together are one wave.
 */
export class VariantOutage {
  /** No run of the variant starts before this time. */
  resumesAt = 0;
  #began = 0;
  #lastCounted = 0;
  #lastWave = 0;
  #waves = 0;
  #faults = 0;
  readonly #variant: string;
  readonly #patienceSeconds: number;

  constructor(variant: string, patienceSeconds: number) {
    this.#variant = variant;
    this.#patienceSeconds = patienceSeconds;
  }

  end(now = Date.now()): void {
    this.#lastCounted = now;
    this.#waves = this.#faults = 0;
  }

  /** Throws once waiting is no longer worth it. */
  note(fault: Fault, startedAt: number, now = Date.now()): void {
    const { retryAfterSeconds = 0, waitedSeconds = 0 } = fault;
    // A call that was retried within its run has had its attempts, and used up some of the patience.
    const wasRetried = waitedSeconds > 0;
    if (this.#faults++ === 0) {
      this.#began = wasRetried ? Math.max(now - waitedSeconds * 1000, this.#lastCounted) : now;
    }
    if (this.#waves === 0 || startedAt >= this.#lastWave) {
      this.#lastWave = now;
      if (++this.#waves > 1) this.#holdUntil(now + backoffMilliseconds(this.#waves));
    }
    const seconds = (now - this.#began) / 1000;
    if (retryAfterSeconds > LONGEST_RETRY_AFTER_SECONDS) {
      throw this.#error(`was told to wait ${Math.ceil(retryAfterSeconds / 60)} minutes`, fault);
    }
    if ((wasRetried || this.#waves >= FEWEST_ATTEMPTS) && seconds >= this.#patienceSeconds) {
      const faults = plural(this.#faults, "harness fault");
      throw this.#error(`had ${faults} in ${Math.round(seconds)} s, and no run that counts`, fault);
    }
    this.#holdUntil(now + retryAfterSeconds * 1000);
  }

  #holdUntil(time: number): void {
    this.resumesAt = Math.max(this.resumesAt, time);
  }

  #error(what: string, { cause, reason }: Fault): GroundsealError {
    return new GroundsealError(
      "outage",
      `The variant ${this.#variant} ${what}.\n  last fault (${cause}): ${truncate(reason, 500)}`,
      [
        "Finished runs are kept. Once the cause is gone, the rest can be made.",
        "Repeat `groundseal start` or `groundseal run`.",
      ],
    );
  }
}
