import {
  CancellationScope,
  executeChild,
  isCancellation,
  uuid4,
  workflowInfo,
} from "@temporalio/workflow";
import type { Reply, Stock } from "../schemas/pipeline.ts";
import type { Hash } from "../schemas/primitives.ts";
import { environment } from "./environment.ts";
import { failureOf } from "./failures.ts";
import type { Turn } from "./inbox.ts";

export interface Children {
  /** Gives each unaudited environment a child, and cancels those that work on anything else. */
  assign(unaudited: Stock["unaudited"], turn: Turn): void;
  workingOn(): string[];
  /** What the children did since this was last asked. */
  takeResults(): Reply;
}

/** One child for each environment, so that none waits for another. */
export function environmentChildren(dataset: string): Children {
  const running = new Map<Hash, { name: string; scope: CancellationScope }>();
  // Work that failed or did not help is tried again only when somebody asks again.
  const triedInTurn = new Map<Hash, number>();
  let results: Reply = { gradings: [] };

  async function run(name: string, key: Hash, snapshot: Hash): Promise<void> {
    const scope = new CancellationScope();
    const workflowId = `${workflowInfo().workflowId}/${name}/${uuid4().slice(0, 8)}`;
    running.set(key, { name, scope });
    try {
      const grading = await scope.run(() =>
        executeChild(environment, { workflowId, args: [{ dataset, snapshot, environment: name }] }),
      );
      if (grading) results.gradings.push(grading);
    } catch (error) {
      if (!isCancellation(error)) results.failure ??= failureOf(error);
    } finally {
      running.delete(key);
    }
  }

  return {
    assign(unaudited, turn) {
      for (const [key, { scope }] of running) {
        if (!unaudited.some((wanted) => wanted.key === key)) scope.cancel();
      }
      for (const { environment: name, key } of unaudited) {
        if (running.has(key) || triedInTurn.get(key) === turn.number) continue;
        triedInTurn.set(key, turn.number);
        void run(name, key, turn.snapshot);
      }
    },
    workingOn: () => [...running.values()].map(({ name }) => name),
    takeResults() {
      const taken = results;
      results = { gradings: [] };
      return taken;
    },
  };
}
