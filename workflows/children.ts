import {
  CancellationScope,
  executeChild,
  isCancellation,
  uuid4,
  workflowInfo,
} from "@temporalio/workflow";
import type { Failure } from "../schemas/error.ts";
import type { Reply, RunTerms, PendingWork } from "../schemas/pipeline.ts";
import type { Hash } from "../schemas/primitives.ts";
import { draft } from "./draft.ts";
import { environment } from "./environment.ts";
import { failureOf } from "./failures.ts";
import type { NumberedRequest } from "./inbox.ts";

export interface Children {
  /** Gives each unfinished environment a child, and cancels those that work on anything else. */
  assign(pending: PendingWork, request: NumberedRequest): void;
  workingOn(): string[];
  /** Gives a condition that holds once one has drafted, or has ended since this call. */
  watch(): () => boolean;
  /** Whether one works, or has drafted cases that nobody has taken up yet. */
  areBusy(): boolean;
  /** Whether one may have written to the work tree since this was last asked. */
  takeDrafted(): boolean;
  /** What the children did since this was last asked. */
  takeResults(): Reply;
}

/** One child for each environment, so that none waits for another. */
export function environmentChildren(dataset: string): Children {
  const running = new Map<Hash, { name: string; scope: CancellationScope }>();
  // Work that failed or did not help is tried again only when somebody asks again.
  const triedFor = new Map<Hash, number>();
  const failures = new Map<Hash, Failure>();
  let gradings: Hash[] = [];
  let haveDrafted = false;

  async function run(
    { environment: name, key, needsDraft }: PendingWork["unfinished"][number],
    request: NumberedRequest,
    terms: RunTerms | undefined,
    { judging, council, queues }: PendingWork,
  ): Promise<void> {
    const ref = { dataset, snapshot: request.snapshot, environment: name };
    const order = terms && {
      ...ref,
      ...terms,
      job: `${workflowInfo().runId}/${request.number}/${terms.cancellations}`,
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
      if (needsDraft) haveDrafted = true;
    }
  }

  return {
    assign(pending, request) {
      const { unfinished, terms } = pending;
      const wanted = new Set(unfinished.map(({ key }) => key));
      for (const [key, { scope }] of running) if (!wanted.has(key)) scope.cancel();
      // Work that an edit has outdated may fail for that very reason, and that is no news.
      for (const key of failures.keys()) if (!wanted.has(key)) failures.delete(key);
      for (const work of unfinished) {
        const { key, needsRuns } = work;
        if (running.has(key) || triedFor.get(key) === request.number) continue;
        triedFor.set(key, request.number);
        void run(work, request, needsRuns ? terms : undefined, pending);
      }
    },
    workingOn: () => [...running.values()].map(({ name }) => name),
    watch() {
      const before = running.size;
      return () => haveDrafted || running.size < before;
    },
    areBusy: () => running.size > 0 || haveDrafted,
    takeDrafted() {
      const taken = haveDrafted;
      haveDrafted = false;
      return taken;
    },
    takeResults() {
      const [failure] = failures.values();
      const taken = { gradings, ...(failure && { failure }) };
      gradings = [];
      failures.clear();
      return taken;
    },
  };
}
