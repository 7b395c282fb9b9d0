import { setImmediate as nextTurn } from "node:timers/promises";
import type { RunSummary, Store } from "../../core/base/store.ts";
import type { Workspace } from "../../core/base/workspace.ts";

const TASKS_A_TURN = 250;

/**
 * SQLite answers at once, so a loop over a large dataset's runs would hold the thread to its end.
 * In this workspace, each batch that it reads first lets requests and the worker's heartbeats in.
 */
export function takingTurns(workspace: Workspace): Workspace {
  return { ...workspace, store: async () => yielding(await workspace.store()) };
}

function yielding(store: Store): Store {
  return {
    ...store,
    async runsOf(dataset, tasks, states) {
      const parts: RunSummary[][] = [];
      for (let start = 0; start < tasks.length; start += TASKS_A_TURN) {
        await nextTurn();
        parts.push(await store.runsOf(dataset, tasks.slice(start, start + TASKS_A_TURN), states));
      }
      return parts.flat();
    },
    outputs: (serials) => nextTurn().then(() => store.outputs(serials)),
    gradesOf: (serials) => nextTurn().then(() => store.gradesOf(serials)),
  };
}
