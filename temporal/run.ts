import { allCases } from "../core/dataset/cases.ts";
import { GroundsealError } from "../core/base/errors.ts";
import { requireFingerprinted } from "../core/environments/fingerprints.ts";
import { openForGrading, type OpenOptions } from "../core/grading/grades.ts";
import { keepSnapshot } from "../core/dataset/integrity.ts";
import {
  agentsFor,
  emptySlots,
  prepareSlots,
  readSpend,
  runsFromElsewhere,
} from "../core/running/runs.ts";
import type { Workspace } from "../core/base/workspace.ts";
import { Plan } from "../schemas/plan.ts";
import type { RunsMade } from "../schemas/running.ts";
import { withRunProgress } from "./run-progress.ts";
import type { Link, Listener } from "./link.ts";

export interface RunOptions extends OpenOptions {
  /** By default, those that the pipeline runs. */
  variants?: readonly string[];
  /** By default, the plan's. */
  rounds?: number;
}

/** Verifies a dataset, then makes the runs that it lacks. If it lacks none, Temporal is not needed. */
export async function runDataset(
  workspace: Workspace,
  reference: string,
  options: RunOptions,
  { listener, connect }: { listener: Listener; connect: () => Promise<Link> },
): Promise<RunsMade> {
  if (!Plan.shape.rounds.safeParse(options.rounds).success) {
    throw new GroundsealError("usage", "Rounds go from 1 to 1,000.", "Ask for fewer.");
  }
  const dataset = await openForGrading(workspace, reference, options);
  await requireFingerprinted(workspace, dataset);
  const { name, snapshot } = dataset;
  const { rounds = dataset.plan.rounds } = options;
  const agents = await agentsFor(workspace, dataset, options.variants);
  if (agents.length === 0) throw noVariants(name);
  const variants = agents.map(({ variant }) => ({ name: variant.name, hash: variant.hash }));
  const store = await workspace.store();
  const total = (await prepareSlots(store, dataset, dataset.environments, agents, rounds)).length;
  const { count: cancellations } = await store.cancellations(name);

  const { progress } = await withRunProgress(
    workspace,
    { dataset: name, total },
    listener,
    async () => {
      if (total === 0) return;
      const [link, { executeRuns }] = await Promise.all([
        connect(),
        import("./send.ts"),
        keepSnapshot(store, snapshot),
      ]);
      const request = { dataset: name, snapshot: snapshot.hash, variants, rounds, cancellations };
      await link.seeThrough(executeRuns(link, workspace, request), { isQuiet: true });
    },
  );

  const cases = allCases(dataset);
  const missing = (await emptySlots(store, name, cases, variants, rounds)).length;
  const elsewhere = await runsFromElsewhere(
    workspace,
    dataset,
    agents.map(({ variant }) => variant),
  );
  return {
    dataset: name,
    hash: snapshot.hash,
    provisional: snapshot.pin === undefined,
    ...(snapshot.departure && { departure: snapshot.departure }),
    variants: agents.map(({ variant: { parts, ...variant } }) => variant),
    rounds,
    started: total - missing,
    reused: cases.length * variants.length * rounds - total,
    faults: progress.faults,
    missing,
    ...(elsewhere.length > 0 && { elsewhere }),
    paused: missing > 0 ? "budget" : null,
    cost: { usd: progress.usd, unpricedCalls: progress.unpricedCalls },
    spend: await readSpend(workspace),
  };
}

function noVariants(dataset: string): GroundsealError {
  return new GroundsealError(
    "not-found",
    `No variant runs on ${dataset}.`,
    "Describe one in variants/NAME.yaml, or name one with --variant.",
  );
}
