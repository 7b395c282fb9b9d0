import type { RunOrder, VariantRef } from "../../../schemas/pipeline.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Settings } from "../../../schemas/settings.ts";
import type { Agent } from "../agents/agent.ts";
import type { VariantDefaults } from "../agents/source.ts";
import type { Store } from "../../base/store/store.ts";
import { VariantOutage } from "./outage.ts";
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
