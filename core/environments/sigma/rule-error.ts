import { truncate } from "../../base/values.ts";

/** What is wrong with a rule. It is its author's doing, so it leaves this folder as a result. */
export class RuleError extends Error {
  override readonly name = "RuleError";
}

export type Outcome<Success> = ({ ok: true } & Success) | { ok: false; message: string };

export function outcomeOf<Success>(work: () => Success): Outcome<Success> {
  try {
    return { ok: true, ...work() };
  } catch (error) {
    if (error instanceof RuleError) return { ok: false, message: error.message };
    throw error;
  }
}

/** Adds the place to any complaint. */
export function within<Result>(place: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RuleError)) throw error;
    throw new RuleError(`${truncate(place, 120)}: ${error.message}`);
  }
}

/** Spends from an allowance, so that a short rule cannot unfold into endless work. */
export function allowance(limit: number, complaint: string): (amount: number) => void {
  let left = limit;
  return (amount) => {
    left -= amount;
    if (left < 0) throw new RuleError(complaint);
  };
}
