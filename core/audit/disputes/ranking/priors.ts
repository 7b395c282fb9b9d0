/** What is assumed until the runs show otherwise. Every environment starts from the same. */
export const ASSUMED = { accuracy: 0.75, correlation: 0.5, sameMistake: 0.6, wrongKeys: 0.05 };

/** The wrong answers that a task is taken to invite. Where no run passes, it hardly matters. */
export const WRONG_ANSWERS = 3;

/** An assumption weighs as much as this many cases. */
const ASSUMED_CASES = 20;

export interface Tally {
  total: number;
  count: number;
}

/** A mean, drawn towards what was assumed: far for a few cases, and hardly at all for many. */
export function shrunk({ total, count }: Tally, assumed: number, cases = ASSUMED_CASES): number {
  return (total + cases * assumed) / (count + cases);
}
