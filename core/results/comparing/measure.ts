import { Side } from "../../../schemas/comparison.ts";
import type { Variant } from "../../../schemas/run.ts";
import type { VerifiedDataset } from "../../dataset/cases.ts";
import { gather, type Gathered, type GatherOptions } from "../scores/gather.ts";
import { leaderboard } from "../scores/leaderboard.ts";
import { readOtherTries } from "../scores/other-tries.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Outcomes } from "./outcomes.ts";

export type MeasureOptions = GatherOptions;

interface Measured extends Pick<Gathered, "basis" | "hidden" | "unknownIds"> {
  outcomesOf: (state: Variant) => Outcomes;
}

/** Scores these states as a report would, whether or not they are superseded, and no others. */
export async function measure(
  workspace: Workspace,
  dataset: VerifiedDataset,
  states: readonly Variant[],
  options: MeasureOptions,
): Promise<Measured> {
  const narrowed = await withRunsOf(workspace, states);
  const { cases, tallies, ...gathered } = await gather(narrowed, dataset, options);
  const { rounds } = dataset.plan;
  const withOtherTries = await readOtherTries(await workspace.store(), dataset, states);
  const sheet = { cases, tallies, rounds, waived: new Set<string>(), volume: undefined };
  return {
    ...gathered,
    outcomesOf: (state) => ({
      side: withOtherTries(Side.parse(leaderboard([state], sheet)[0])),
      byCase: new Map(
        cases.flatMap(({ byVariant, ...result }) => {
          const outcome = byVariant.get(state.hash);
          return outcome ? [[result.case, { ...result, ...outcome }] as const] : [];
        }),
      ),
    }),
  };
}

/** Twin checks and the judge's tally look up runs too, so all must see the same ones. */
async function withRunsOf(workspace: Workspace, states: readonly Variant[]): Promise<Workspace> {
  const store = await workspace.store();
  const hashes = states.map(({ hash }) => hash);
  const ofStates: typeof store = {
    ...store,
    runsOf: (dataset, tasks) => store.runsOf(dataset, tasks, hashes),
    runsOfCases: (dataset, tasks) => store.runsOfCases(dataset, tasks, hashes),
  };
  return { ...workspace, store: () => Promise.resolve(ofStates) };
}
