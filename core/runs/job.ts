import type { RunOrder, VariantRef } from "../../schemas/pipeline.ts";
import type { Hash } from "../../schemas/primitives.ts";
import type { Settings } from "../../schemas/settings.ts";
import type { Agent } from "../agents/agent.ts";
import { loadAgents } from "../agents/load.ts";
import type { VariantDefaults } from "../agents/source.ts";
import { GroundsealError } from "../errors.ts";
import type { Store } from "../store/store.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Outage } from "./outage.ts";

export interface Entrant {
  agent: Agent;
  outage: Outage;
}

/** What the batches of one request share in a worker, whichever environment they belong to. */
export class Job {
  readonly settings: Settings;
  readonly #workspace: Workspace;
  readonly #order: RunOrder;
  readonly #entrants = new Map<Hash, Promise<Entrant>>();
  readonly #cancelling = new AbortController();
  readonly #halting = new AbortController();
  #failure: { error: unknown } | undefined;

  constructor(workspace: Workspace, order: RunOrder, settings: Settings) {
    this.#workspace = workspace;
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
  entrant(variant: VariantRef, defaults: VariantDefaults): Promise<Entrant> {
    const entrant = this.#entrants.get(variant.hash) ?? this.#admit(variant, defaults);
    this.#entrants.set(variant.hash, entrant);
    return entrant;
  }

  async #admit(variant: VariantRef, defaults: VariantDefaults): Promise<Entrant> {
    const agent = await loadOrdered(this.#workspace, variant, defaults);
    await agent.preflight();
    return { agent, outage: new Outage(variant.name, this.settings.outageSeconds) };
  }
}

export async function loadOrdered(
  workspace: Workspace,
  { name, hash }: VariantRef,
  defaults: VariantDefaults,
): Promise<Agent> {
  const [agent] = await loadAgents(workspace, [name], defaults);
  if (agent?.variant.hash === hash) return agent;
  throw new GroundsealError(
    "changed",
    `the variant ${name} was edited after its runs were ordered.`,
    "Repeat the command to run it as it is now.",
  );
}
