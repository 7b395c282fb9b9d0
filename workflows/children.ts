import {
  CancellationScope,
  executeChild,
  isCancellation,
  uuid4,
  workflowInfo,
} from "@temporalio/workflow";
import type { Failure } from "../schemas/error.ts";
import type { Reply, RunTerms, Stock } from "../schemas/pipeline.ts";
import type { Hash } from "../schemas/primitives.ts";
import { draft } from "./draft.ts";
import { environment } from "./environment.ts";
import { failureOf } from "./failures.ts";
import type { Turn } from "./inbox.ts";

export interface Children {
  /** Gives each unfinished environment a child, and cancels those that work on anything else. */
  assign(stock: Stock, turn: Turn): void;
  workingOn(): string[];
  /** How many children have ended that may have written to the work tree. */
  drafts(): number;
  /** What the children did since this was last asked. */
  takeResults(): Reply;
}

/** One child for each environment, so that none waits for another. */
export function environmentChildren(dataset: string): Children {
  const running = new Map<Hash, { name: string; scope: CancellationScope }>();
  // Work that failed or did not help is tried again only when somebody asks again.
  const triedInTurn = new Map<Hash, number>();
  const failures = new Map<Hash, Failure>();
  let gradings: Hash[] = [];
  let drafts = 0;

  async function run(
    { environment: name, key, needsDraft }: Stock["unfinished"][number],
    turn: Turn,
    terms: RunTerms | undefined,
    { judging, council, queues }: Stock,
  ): Promise<void> {
    const ref = { dataset, snapshot: turn.snapshot, environment: name };
    const order = terms && {
      ...ref,
      ...terms,
      job: `${workflowInfo().runId}/${turn.number}/${terms.cancellations}`,
    };
    const scope = new CancellationScope();
    const workflowId = `${workflowInfo().workflowId}/${name}/${uuid4().slice(0, 8)}`;
    running.set(key, { name, scope });
    failures.delete(key);
    try {
      if (needsDraft) {
        await scope.run(() => executeChild(draft, { workflowId, args: [ref] }));
        return;
      }
      const grading = await scope.run(() =>
        executeChild(environment, { workflowId, args: [ref, order, judging, council, queues] }),
      );
      if (grading) gradings.push(grading);
    } catch (error) {
      if (!isCancellation(error)) failures.set(key, failureOf(error));
    } finally {
      running.delete(key);
      if (needsDraft) drafts += 1;
    }
  }

  return {
    assign(stock, turn) {
      const { unfinished, terms } = stock;
      const wanted = new Set(unfinished.map(({ key }) => key));
      for (const [key, { scope }] of running) if (!wanted.has(key)) scope.cancel();
      // Work that an edit has outdated may fail for that very reason, and that is no news.
      for (const key of failures.keys()) if (!wanted.has(key)) failures.delete(key);
      for (const work of unfinished) {
        const { key, needsRuns } = work;
        if (running.has(key) || triedInTurn.get(key) === turn.number) continue;
        triedInTurn.set(key, turn.number);
        void run(work, turn, needsRuns ? terms : undefined, stock);
      }
    },
    workingOn: () => [...running.values()].map(({ name }) => name),
    drafts: () => drafts,
    takeResults() {
      const [failure] = failures.values();
      const taken = { gradings, ...(failure && { failure }) };
      gradings = [];
      failures.clear();
      return taken;
    },
  };
}
