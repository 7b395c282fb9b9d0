import type { AnswerGroup, CaseVotes, Coverage, Panel, Side } from "../../../../schemas/audit.ts";
import { doubtsOf, patternsOf, precise, type Doubt, type Patterns } from "../../../base/records.ts";
import { groupBy, oncePer, sum } from "../../../base/values.ts";
import { ballotsOf, isForKey, isRival } from "./ballots.ts";
import { fitPanel, type TrustedBallot } from "./panel.ts";

/** Beyond so many, ballots are made again for each pass of the fit, to save memory. */
const MOST_BALLOTS_KEPT = 20_000;

interface AnsweredCase {
  type: string | undefined;
  answers: readonly AnswerGroup[];
  /** From an earlier audit, which kept no answers of this case. */
  ballots?: CaseVotes[1];
}

export function votesOf(
  cases: readonly AnsweredCase[],
  variants: readonly { name: string }[],
): Patterns {
  const sideOf = (shares: ReadonlyMap<string, number>): Side => {
    const side: Side = [];
    variants.forEach(({ name }, place) => {
      const share = shares.get(name);
      if (share) side.push(share === 1 ? place : [place, share]);
    });
    return side;
  };
  const sidesOf = (answers: readonly AnswerGroup[]): CaseVotes[1] =>
    ballotsOf(answers).map(({ passes, rivals }) =>
      [passes, ...rivals.map(({ shares }) => shares)].map(sideOf),
    );
  const patternOf = oncePer((type: string | null) =>
    oncePer((answers: readonly AnswerGroup[]) =>
      JSON.stringify([type, sidesOf(answers)] satisfies CaseVotes),
    ),
  );
  return patternsOf(
    cases.map(({ type = null, answers, ballots }) =>
      ballots ? JSON.stringify([type, ballots] satisfies CaseVotes) : patternOf(type)(answers),
    ),
  );
}

/** Fits the panel, and then again without the cases that the first fit doubts. No label is used. */
export function panelOf(
  cases: readonly AnsweredCase[],
  votes: Patterns,
  { variants }: Coverage,
): Panel {
  const groups = votingAlike(cases);
  const ballotsIn = groups.length <= MOST_BALLOTS_KEPT ? oncePer(ballotsOf) : ballotsOf;
  function fit(doubts: readonly Doubt[]): Panel {
    const trusts = groups.map(({ places }) =>
      sum(places.map((at) => 1 - (doubts[at]?.score ?? 0))),
    );
    return fitPanel(variants, function* (): Generator<TrustedBallot> {
      for (const [at, { answers }] of groups.entries())
        for (const { passes, rivals } of ballotsIn(answers))
          yield { passes, rivals, trust: trusts[at] ?? 0 };
    });
  }
  const panel = fit(doubtsOf(votes, fit([])));
  return {
    accuracy: precise(panel.accuracy),
    correlation: precise(panel.correlation),
    sameMistake: precise(panel.sameMistake),
    independentVotes: Number(panel.independentVotes.toFixed(2)),
    variants: panel.variants.map(({ name, accuracy, weight }) => ({
      name,
      accuracy: precise(accuracy),
      weight: precise(weight),
    })),
  };
}

/** The cases on which the same variants took the same sides, whatever their words. They count as one. */
function votingAlike(
  cases: readonly AnsweredCase[],
): { answers: readonly AnswerGroup[]; places: number[] }[] {
  const sidesTaken = oncePer((answers: readonly AnswerGroup[]) =>
    JSON.stringify(
      answers.map((one) => [one.criterion, isForKey(one), isRival(one), one.variants, one.rounds]),
    ),
  );
  const answersAt = (at = 0): readonly AnswerGroup[] => cases[at]?.answers ?? [];
  return [...groupBy(cases.keys(), (at) => sidesTaken(answersAt(at))).values()].map((places) => ({
    answers: answersAt(places[0]),
    places,
  }));
}
