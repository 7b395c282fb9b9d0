import { toFailure } from "../../core/base/errors.ts";
import type { Work } from "../../schemas/console/session.ts";
import type { Failure } from "../../schemas/error.ts";

/** Work that outlives the request that began it. */
export interface Background {
  follow(dataset: string, work: Promise<unknown>): void;
  list(): Work[];
}

export function openBackground(): Background {
  const states = new Map<string, { running: number; failure: Failure | null }>();
  return {
    follow(dataset, work) {
      const state = states.get(dataset) ?? { running: 0, failure: null };
      states.set(dataset, state);
      state.running++;
      state.failure = null;
      void work
        .catch((error: unknown) => {
          const failure = toFailure(error);
          // Cancelling is no failure, and the dataset's standing tells of it.
          if (failure.code !== "interrupted") state.failure = failure;
        })
        .finally(() => state.running--);
    },
    list: () =>
      [...states].map(([dataset, { running, failure }]) => ({
        dataset,
        isRunning: running > 0,
        failure,
      })),
  };
}
