import type { RunOrder, VariantRef } from "../../../schemas/pipeline.ts";
import type { Settings } from "../../../schemas/settings.ts";
import type { Agent } from "../agents/agent.ts";
import { loadAgents } from "../agents/load.ts";
import type { VariantDefaults } from "../agents/source.ts";
import { GroundsealError } from "../../base/errors.ts";
import { readSettings } from "../../base/workspace/settings.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import type { CodeFile } from "../../base/sandbox/run-folder.ts";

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
