import type { Coverage } from "../../../schemas/audit.ts";
import type { Failure } from "../../../schemas/error.ts";
import type { Variant } from "../../../schemas/run.ts";
import type { Spend } from "../../../schemas/standing.ts";
import { agentsFor, emptySlots, isOverBudget, readSpend, type Agent } from "../../running/runs.ts";
import { auditOfRuns, carryOver, holdsRuns } from "../../audit/disputes.ts";
import { openRunsMemo } from "../../audit/memos.ts";
import type { Dataset, Environment } from "../../dataset/cases.ts";
import { GroundsealError, toFailure } from "../../base/errors.ts";
import type { Cancellations } from "../../base/store.ts";
import { groupBy } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";

/** The runs that one variant still owes one environment. */
export interface Owed {
  variant: Variant;
  runs: number;
  isOverBudget: boolean;
}

export interface Backlog {
  agents: Agent[];
  /** By environment. */
  owed: Map<string, Owed[]>;
  spend: Spend;
  cancellations: Cancellations;
  /** Why the variants or the settings cannot be read. Nothing is owed then. */
  failure?: Failure;
}

export async function gatherBacklog(workspace: Workspace, dataset: Dataset): Promise<Backlog> {
  const store = await workspace.store();
  const cancellations = await store.cancellations(dataset.name);
  try {
    const [agents, spend] = await Promise.all([
      agentsFor(workspace, dataset),
      readSpend(workspace),
    ]);
    const owed: Backlog["owed"] = new Map();
    for (const environment of dataset.environments) {
      owed.set(environment.name, await owedTo(workspace, dataset, environment, { agents, spend }));
    }
    return { agents, owed, spend, cancellations };
  } catch (error) {
    if (!(error instanceof GroundsealError)) throw error;
    const spend = { ...(await store.spending()), budgetUsd: null };
    return { agents: [], owed: new Map(), spend, cancellations, failure: toFailure(error) };
  }
}

async function owedTo(
  workspace: Workspace,
  dataset: Dataset,
  environment: Environment,
  { agents, spend }: Pick<Backlog, "agents" | "spend">,
): Promise<Owed[]> {
  if (agents.length === 0 || environment.problems.length > 0) return [];
  const { rounds } = dataset.plan;
  const variants = agents.map(({ variant }) => variant);
  const elsewhere = await coverageFromElsewhere(workspace, dataset, environment);
  const isCovered = ({ hash }: Variant): boolean =>
    elsewhere?.variants.some((it) => it.hash === hash && it.rounds >= rounds) ?? false;
  // A new audit reads only this store's runs, so once one variant has to run here, all do.
  if (variants.every(isCovered)) return [];

  const store = await workspace.store();
  const hashes = variants.map(({ hash }) => hash);
  const memo = await openRunsMemo<number[]>({ workspace, dataset, environment }, "owed", [
    hashes,
    rounds,
  ]);
  const owed = await memo(async () => {
    const slots = await emptySlots(store, dataset.name, environment.cases, variants, rounds);
    const byVariant = groupBy(slots, ({ variantHash }) => variantHash);
    return hashes.map((hash) => byVariant.get(hash)?.length ?? 0);
  });
  return agents.flatMap((agent, at) => {
    const runs = owed[at];
    return runs ? { variant: agent.variant, runs, isOverBudget: isOverBudget(spend, agent) } : [];
  });
}

/** In a clone that has none of an environment's runs, its audit speaks for them. */
async function coverageFromElsewhere(
  workspace: Workspace,
  dataset: Dataset,
  environment: Environment,
): Promise<Coverage | undefined> {
  if (await holdsRuns(await workspace.store(), dataset, environment)) return undefined;
  const audit = await auditOfRuns(workspace, dataset.name, environment.name);
  return audit && carryOver(audit, environment).coverage;
}
