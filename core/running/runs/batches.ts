import { z } from "zod";
import type { RunOrder } from "../../../schemas/pipeline.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { Slot } from "../../../schemas/run.ts";
import type { Agent } from "../agents/agent.ts";
import { namedOrAllEnvironments, type Dataset, type Environment } from "../../dataset/cases.ts";
import { requireProvidersAllowed } from "../../environments/evidence.ts";
import { getJson, putJson, type Store, type TaskRef } from "../../base/store.ts";
import { giveTurn } from "../../base/system.ts";
import { inBatches, mapConcurrently } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import { loadOrdered, recordVariants } from "./variants.ts";

const SMALLEST_BATCH = 250;
/** Batches grow instead, so a workflow's history has a bound whatever the number of runs. */
const MOST_BATCHES = 200;
/** A shared batch is this fraction of what is left. A million slots make some 1,200 batches. */
const SHARES = 128;
const STORED_AT_ONCE = 8;

function evenBatches(slots: readonly Slot[]): Slot[][] {
  return [...inBatches(slots, Math.max(SMALLEST_BATCH, Math.ceil(slots.length / MOST_BATCHES)))];
}

/**
 * Ever smaller, down to single slots, so that all workers end together: guided self-scheduling
 * (Polychronopoulos and Kuck, 1987).
 */
export function shrinkingBatches<Item>(slots: readonly Item[]): Item[][] {
  const batches: Item[][] = [];
  for (let start = 0; start < slots.length;) {
    const end = start + Math.ceil((slots.length - start) / SHARES);
    batches.push(slots.slice(start, end));
    start = end;
  }
  return batches;
}

/** Stores the order's empty slots in batches, and returns their hashes. */
export async function planBatches(
  workspace: Workspace,
  dataset: Dataset,
  order: RunOrder,
  divide: (slots: readonly Slot[]) => Slot[][] = evenBatches,
): Promise<Hash[]> {
  const environments = namedOrAllEnvironments(dataset, order.environment);
  const agents = await Promise.all(
    order.variants.map((it) => loadOrdered(workspace, it, dataset.plan)),
  );
  const store = await workspace.store();
  const slots = await prepareSlots(store, dataset, environments, agents, order.rounds);
  return mapConcurrently(divide(slots), STORED_AT_ONCE, (batch) => putJson(store, batch));
}

/**
 * Records the variants and returns the slots left to fill. Refuses a variant whose provider may not
 * see the evidence.
 */
export async function prepareSlots(
  store: Store,
  dataset: Dataset,
  environments: readonly Environment[],
  agents: readonly Agent[],
  rounds: number,
): Promise<Slot[]> {
  for (const environment of environments) {
    for (const agent of agents) requireAccess(environment, agent);
  }
  const variants = agents.map(({ variant }) => variant);
  await recordVariants(store, dataset.name, variants);
  const cases = environments.flatMap((environment) => environment.cases);
  return emptySlots(store, dataset.name, cases, variants, rounds);
}

export function requireAccess(
  environment: Environment,
  { providers, variant }: Pick<Agent, "providers" | "variant">,
): void {
  requireProvidersAllowed(environment, providers, `the variant ${variant.name}`);
}

export function readBatch(store: Store, batch: Hash): Promise<Slot[]> {
  return getJson(store, batch, z.array(Slot));
}

const CASES_AT_ONCE = 1000;

/** The slots that no run fills, round by round, so that work which stops early is spread evenly. */
export async function emptySlots(
  store: Store,
  dataset: string,
  cases: readonly TaskRef[],
  variants: readonly { hash: Hash }[],
  rounds: number,
): Promise<Slot[]> {
  if (variants.length === 0) return [];
  const states = variants.map(({ hash }) => hash);
  const empty: Slot[] = [];
  for (const group of inBatches(cases, CASES_AT_ONCE)) {
    await giveTurn();
    const runs = await store.runsOf(dataset, group, states);
    const filled = new Set(runs.filter(({ counted }) => counted).map(keyOf));
    for (const slot of slotsOf(group, variants, rounds)) {
      if (!filled.has(keyOf(slot))) empty.push(slot);
    }
  }
  return empty.sort((left, right) => left.round - right.round);
}

function* slotsOf(
  cases: readonly TaskRef[],
  variants: readonly { hash: Hash }[],
  rounds: number,
): Generator<Slot> {
  for (const { caseId, taskHash } of cases) {
    for (const { hash: variantHash } of variants) {
      for (let round = 1; round <= rounds; round++) yield { caseId, taskHash, variantHash, round };
    }
  }
}

function keyOf({ caseId, variantHash, round }: Slot): string {
  return `${variantHash} ${round} ${caseId}`;
}
