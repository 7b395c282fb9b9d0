import type { LimitFunction } from "p-limit";
import type { Judged, JudgeOrder } from "../../../schemas/pipeline.ts";
import { namedOrAllEnvironments, type VerifiedDataset } from "../../dataset/cases.ts";
import { GroundsealError } from "../../base/errors.ts";
import { readSettings, type Workspace } from "../../base/workspace.ts";
import { askJudge } from "../judges/ask.ts";
import { openQuestions } from "./tally.ts";
import { plannedJudge, requireJudge } from "../judges/planned.ts";
import type { Question } from "../judges/prompt.ts";
import { countedStore } from "../../running/runs.ts";

export interface JudgingOptions {
  /** Shared by all of a worker's orders, so that `concurrency` bounds them together. */
  turns: LimitFunction;
  signal?: AbortSignal;
  /** Called with the number of calls made so far. */
  onProgress?: (calls: number) => void;
}

/** Asks the judge every question that lacks a verdict, until the budget is spent or it is cancelled. */
export async function judgeRuns(
  workspace: Workspace,
  dataset: VerifiedDataset,
  order: JudgeOrder,
  { turns, signal, onProgress }: JudgingOptions,
): Promise<Judged> {
  const planned = await plannedJudge(workspace, dataset);
  if (!planned || (planned.pin ?? null) !== order.pin) throw editedSince(dataset);
  const environments = namedOrAllEnvironments(dataset, order.environment);
  const [store, { concurrency }] = await Promise.all([
    countedStore(workspace, dataset),
    readSettings(workspace),
  ]);
  const cases = environments.flatMap((environment) => environment.cases);
  const questions = openQuestions({ store, dataset: dataset.name, judge: planned, cases });
  const judged: Judged = { calls: 0, isComplete: true };
  const onCall = (): void => {
    judged.calls += 1;
    onProgress?.(judged.calls);
  };

  const ask = async (question: Question): Promise<void> => {
    const { count } = await store.cancellations(dataset.name);
    if (count !== order.cancellations) judged.isComplete = false;
    if (!judged.isComplete) return;
    const judge = requireJudge(planned, environments);
    await askJudge(workspace, judge, question, { signal, dataset: dataset.name, onCall });
  };

  // The lanes share one stream, which ends for all of them once any leaves it.
  async function lane(): Promise<void> {
    for await (const question of questions) {
      await turns(() => ask(question));
      if (!judged.isComplete) return;
    }
  }
  turns.concurrency = concurrency;
  for (const result of await Promise.allSettled(Array.from({ length: concurrency }, lane))) {
    if (result.status === "fulfilled") continue;
    if (!isBudgetSpent(result.reason)) throw result.reason;
    judged.isComplete = false;
  }
  return judged;
}

function isBudgetSpent(error: unknown): boolean {
  return error instanceof GroundsealError && error.code === "budget-spent";
}

function editedSince({ name }: VerifiedDataset): GroundsealError {
  return new GroundsealError(
    "changed",
    `the judge of ${name} was edited after its verdicts were ordered.`,
    "Repeat the command to ask it as it is now.",
  );
}
