import type { UnreadableVariant, Variant } from "../../../schemas/run.ts";
import type { Agent } from "../agents/agent.ts";
import { loadAgents, variantNames } from "../agents/load.ts";
import type { Dataset } from "../../dataset/cases.ts";
import { GroundsealError, toFailure } from "../../base/errors.ts";
import type { Store } from "../../base/store.ts";
import { readSettings, type Workspace } from "../../base/workspace.ts";
import type { RunOrder, VariantRef } from "../../../schemas/pipeline.ts";
import type { Settings } from "../../../schemas/settings.ts";
import type { VariantDefaults } from "../agents/source.ts";
import type { CodeFile } from "../../base/sandbox.ts";
import { hasFile } from "./identity.ts";

/** The variants that run on a dataset: those named, else its plan's, else all that do not opt out. */
export async function agentsFor(
  workspace: Workspace,
  dataset: Pick<Dataset, "name" | "plan">,
  names: readonly string[] | undefined = dataset.plan.variants,
): Promise<Agent[]> {
  if (names?.length === 0) return [];
  const agents = await loadAgents(workspace, names, dataset.plan);
  return names ? agents : agents.filter((agent) => takesPart(agent, dataset.name));
}

function takesPart({ datasets }: Agent, dataset: string): boolean {
  return datasets?.includes(dataset) ?? true;
}

export interface VariantsRead {
  variants: Variant[];
  unreadable: UnreadableVariant[];
}

/** Like `agentsFor`, but a broken file spoils no other, and a name without a file is passed over. */
export async function readEachVariant(
  workspace: Workspace,
  dataset: Pick<Dataset, "name" | "plan">,
  names: readonly string[] | undefined = dataset.plan.variants,
): Promise<VariantsRead> {
  const read: VariantsRead = { variants: [], unreadable: [] };
  for (const name of await variantNames(workspace)) {
    if (names && !names.includes(name)) continue;
    try {
      const [agent] = await loadAgents(workspace, [name], dataset.plan);
      if (agent && (names || takesPart(agent, dataset.name))) read.variants.push(agent.variant);
    } catch (error) {
      read.unreadable.push({ name, cause: toFailure(error).message });
    }
  }
  return read;
}

/** Records these as the states that ran last under their names. */
export async function recordVariants(
  store: Store,
  dataset: string,
  variants: readonly Variant[],
): Promise<void> {
  const [last, stored] = await Promise.all([store.variants(dataset), store.variantStates(dataset)]);
  await store.addRuns(dataset, async (writer) => {
    for (const variant of variants) {
      const holder = last.find(({ name, kind }) => name === variant.name && kind !== variant.kind);
      if (holder && !(hasFile(holder) && hasFile(variant)))
        throw nameTaken(dataset, holder, variant);
      // A sandbox that came later does not clear the runs that were made without one.
      const isMarked = stored.find(({ hash }) => hash === variant.hash)?.isolation === "none";
      await writer.putVariant(isMarked ? { ...variant, isolation: "none" } : variant);
    }
  });
}

function nameTaken(dataset: string, { name, kind }: Variant, newcomer: Variant): GroundsealError {
  const [who, hint] = hasFile(newcomer)
    ? [`variants/${name}.yaml`, "Rename the file."]
    : ["an outside harness of that name", "Give --variant another name."];
  return new GroundsealError(
    "invalid-input",
    `${dataset} has ${kind} runs by a variant called ${name}, so ${who} cannot run on it.`,
    hint,
  );
}

/** What an order's runs need beside the dataset. */
export interface OrderSetup {
  settings: Settings;
  agentOf: (variant: VariantRef, defaults: VariantDefaults) => Promise<Agent>;
}

/** Reads each variant when it is first needed. */
export async function lazySetup(workspace: Workspace): Promise<OrderSetup> {
  return {
    settings: await readSettings(workspace),
    agentOf: (variant, defaults) => loadOrdered(workspace, variant, defaults),
  };
}

/** Reads every variant now, so that the files may go. */
export async function loadedSetup(
  workspace: Workspace,
  { variants }: RunOrder,
  defaults: VariantDefaults,
): Promise<OrderSetup> {
  const agents = await Promise.all(variants.map((it) => loadOrdered(workspace, it, defaults)));
  return {
    settings: await readSettings(workspace),
    agentOf({ name, hash }) {
      const agent = agents.find(({ variant }) => variant.hash === hash);
      return agent ? Promise.resolve(agent) : Promise.reject(new Error(`${name} was not ordered.`));
    },
  };
}

export async function loadOrdered(
  workspace: Workspace,
  { name, hash }: VariantRef,
  defaults: VariantDefaults,
  onRead?: (file: CodeFile) => void,
): Promise<Agent> {
  const [agent] = await loadAgents(workspace, [name], defaults, onRead);
  if (agent?.variant.hash === hash) return agent;
  throw new GroundsealError(
    "changed",
    `the variant ${name} was edited after its runs were ordered.`,
    "Repeat the command to run it as it is now.",
  );
}
