import type { AnswerGroup, CaseVotes, Coverage, Panel, Side } from "../../../../schemas/audit.ts";
import { doubtsOf, patternsOf, precise, type Doubt, type Patterns } from "../../../base/records.ts";
import { ballotsOf } from "./ballots.ts";
import { fitPanel, type TrustedBallot } from "./panel.ts";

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
  function* patterns(): Generator<string> {
    for (const { type = null, answers, ballots } of cases) {
      const sides =
        ballots ??
        ballotsOf(answers).map(({ passes, rivals }) =>
          [passes, ...rivals.map(({ shares }) => shares)].map(sideOf),
        );
      yield JSON.stringify([type, sides] satisfies CaseVotes);
    }
  }
  return patternsOf(patterns());
}

/** Fits the panel, and then again without the cases that the first fit doubts. No label is used. */
export function panelOf(
  cases: readonly AnsweredCase[],
  votes: Patterns,
  { variants }: Coverage,
): Panel {
  const fit = (doubts: readonly Doubt[]): Panel =>
    fitPanel(variants, () => trustedBallots(cases, doubts));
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

function* trustedBallots(
  cases: readonly AnsweredCase[],
  doubts: readonly Doubt[],
): Generator<TrustedBallot> {
  for (const [at, { answers }] of cases.entries()) {
    const trust = 1 - (doubts[at]?.score ?? 0);
    for (const { passes, rivals } of ballotsOf(answers)) yield { passes, rivals, trust };
  }
}
