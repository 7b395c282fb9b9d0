// Awaiting SQLite or a computation never lets a timer fire, and heartbeats are sent by a timer.
import { setImmediate } from "node:timers/promises";

const TURN_MILLISECONDS = 100;

let lastTurn = 0;

/** Lets timers and sockets run, if they have not lately. Await it in every long loop. */
export function giveTurn(): Promise<void> | undefined {
  if (performance.now() - lastTurn < TURN_MILLISECONDS) return undefined;
  return setImmediate().then(() => void (lastTurn = performance.now()));
}

/** `map`, for a list that may be too long to go through in one turn. */
export async function mapInTurns<Item, Result>(
  items: readonly Item[],
  change: (item: Item, at: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(change(item, results.length));
    const turn = giveTurn();
    if (turn) await turn;
  }
  return results;
}

/** A computation that yields wherever it can pause, so that it runs either in turns or at once. */
export type Steps<Result> = Generator<undefined, Result, undefined>;

export async function inTurns<Result>(steps: Steps<Result>): Promise<Result> {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
    const turn = giveTurn();
    if (turn) await turn;
  }
}

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}
