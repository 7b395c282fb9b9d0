import type { AnswerGroup, Coverage, Panel } from "../../../../schemas/audit.ts";
import { ballotsOf } from "./ballots.ts";
import { baseRates, posterior } from "./base-rates.ts";
import { evidenceUnder } from "./evidence.ts";
import { fitPanel, type TrustedBallot } from "./panel.ts";

/** Enough to keep different evidence apart, and too few to show a machine's last bits. */
const DIGITS = 8;

export interface AnsweredCase {
  type: string | undefined;
  answers: readonly AnswerGroup[];
}

export interface Doubt {
  /** The chance that the case's truth is wrong. */
  score: number;
  /** The same chance, from its peers alone. */
  baseRate: number;
}

/** Fits the panel, and then again without the cases that the first fit doubts. No label is used. */
export function panelOf(cases: readonly AnsweredCase[], { variants }: Coverage): Panel {
  const fit = (doubts: readonly Doubt[]): Panel =>
    fitPanel(variants, () => trustedBallots(cases, doubts));
  const panel = fit(doubtsOf(cases, fit([])));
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

/** In the order of the cases. Each is as doubtful as its most doubtful criterion. */
export function doubtsOf(cases: readonly AnsweredCase[], panel: Panel): Doubt[] {
  const evidenceOf = evidenceUnder(panel);
  const observations = cases.map(({ type, answers }) => ({
    type,
    evidence: Math.max(0, ...ballotsOf(answers).map(evidenceOf)),
  }));
  return baseRates(observations).map((baseRate, at) => ({
    score: precise(posterior(baseRate, observations[at]?.evidence ?? 0)),
    baseRate,
  }));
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

function precise(number: number): number {
  return Number(number.toPrecision(DIGITS));
}
