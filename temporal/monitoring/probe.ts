import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MILLISECONDS = 2000;

/** Whether a service answers in time. A question that hangs is shared, so that none pile up. */
export function probeOf(ask: () => Promise<unknown>): () => Promise<boolean> {
  let asking: Promise<boolean> | undefined;
  return () => {
    asking ??= ask()
      .then(
        () => true,
        () => false,
      )
      .finally(() => (asking = undefined));
    return Promise.race([asking, sleep(PATIENCE_MILLISECONDS, false, { ref: false })]);
  };
}
