import { Side, type Basis } from "../../schemas/comparison.ts";
import type { Hash } from "../../schemas/primitives.ts";
import type { Variant } from "../../schemas/run.ts";
import { allCases, type VerifiedDataset } from "../dataset/dataset.ts";
import { gradeCases } from "../grading/grade-cases.ts";
import { summariseJudge } from "../judges/summary.ts";
import { caseResultOf, type CaseResult } from "../results/case-result.ts";
import { heldBackIds } from "../results/held-back.ts";
import { leaderboard } from "../results/leaderboard.ts";
import type { ScoreOptions } from "../results/score.ts";
import { tallyCase, type Tally } from "../results/tally.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Outcomes } from "./outcomes.ts";

export type MeasureOptions = Pick<ScoreOptions, "signers" | "onProgress">;

interface Measured {
  basis: Basis;
  /** The ids of the held-back cases. */
  hidden: ReadonlySet<string>;
  outcomesOf: (state: Variant) => Outcomes;
}

/** Scores these states as a report would, whether or not they are superseded, and no others. */
export async function measure(
  workspace: Workspace,
  dataset: VerifiedDataset,
  states: readonly Variant[],
  { signers, onProgress }: MeasureOptions,
): Promise<Measured> {
  const { name, plan, snapshot } = dataset;
  const narrowed = await withRunsOf(workspace, states);
  const placed = allCases(dataset);
  const hidden = heldBackIds(plan, placed);
  const cases: CaseResult[] = [];
  const tallies = new Map<Hash, Tally>();
  for await (const graded of gradeCases(narrowed, dataset, placed, {
    runsModules: true,
    onProgress,
  })) {
    tallyCase(tallies, graded, plan.rounds);
    cases.push(caseResultOf(graded, hidden.has(graded.placed.caseId)));
  }
  const judge = await summariseJudge(narrowed, dataset, signers);
  const { hash, pin = null } = snapshot;
  const provisional = pin === null || Boolean(judge?.doubts.length);
  const sheet = {
    cases,
    tallies,
    rounds: plan.rounds,
    waived: new Set<string>(),
    volume: undefined,
  };
  return {
    basis: { dataset: name, hash, provisional, pin, judge },
    hidden,
    outcomesOf: (state) => ({
      side: Side.parse(leaderboard([state], sheet)[0]),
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
  const runsOf: typeof store.runsOf = (dataset, tasks) => store.runsOf(dataset, tasks, hashes);
  return { ...workspace, store: () => Promise.resolve({ ...store, runsOf }) };
}
