import { toFailure } from "../../core/base/errors.ts";
import type { Workspace } from "../../core/base/workspace.ts";
import { datasetsUnderWay } from "../../core/pipeline/work.ts";
import type { Work } from "../../schemas/console/session.ts";
import type { Failure } from "../../schemas/error.ts";

/** Work that outlives the request that began it, and work that others began. */
export interface Background {
  /** Work whose failure is kept for the page. */
  follow(dataset: string, work: Promise<unknown>): void;
  /** Whether this console began the work that is under way, rather than joined it. */
  isOwn(dataset: string): boolean;
  list(): Promise<Work[]>;
}

interface State {
  running: number;
  /** Whether another's work was under way when this console's began. */
  hasJoined: boolean;
  failure: Failure | null;
  /** Until then, another's work counts as under way. */
  elsewhereUntil: number;
}

/** Between two of its steps, work shows no sign of life. */
const PAUSE_MILLISECONDS = 1500;

export function openBackground(workspace: Workspace): Background {
  const states = new Map<string, State>();
  function stateOf(dataset: string): State {
    const state = states.get(dataset) ?? {
      running: 0,
      hasJoined: false,
      failure: null,
      elsewhereUntil: 0,
    };
    states.set(dataset, state);
    return state;
  }
  const isFollowed = (dataset: string): boolean => (states.get(dataset)?.running ?? 0) > 0;

  return {
    follow(dataset, work) {
      const state = stateOf(dataset);
      if (state.running === 0) state.hasJoined = performance.now() < state.elsewhereUntil;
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
    isOwn: (dataset) => isFollowed(dataset) && !stateOf(dataset).hasJoined,
    async list() {
      const own = [...states.keys()].filter(isFollowed);
      const underWay = await datasetsUnderWay(workspace);
      const now = performance.now();
      for (const dataset of underWay.filter((it) => !own.includes(it) && !isFollowed(it)))
        Object.assign(stateOf(dataset), {
          failure: null,
          elsewhereUntil: now + PAUSE_MILLISECONDS,
        });
      return [...states].map(([dataset, { running, hasJoined, failure, elsewhereUntil }]) => {
        const isElsewhere = running > 0 ? hasJoined : now < elsewhereUntil;
        const isRunning = running > 0 || isElsewhere;
        return { dataset, isRunning, failure, ...(isElsewhere && { isElsewhere }) };
      });
    },
  };
}
