export type InTurn = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** A queue: each piece of work starts when the one before it has ended, however it ended. */
export function takingTurns(): InTurn {
  let previous: Promise<unknown> = Promise.resolve();
  return (work) => {
    const turn = previous.then(work);
    previous = turn.catch(() => undefined);
    return turn;
  };
}
