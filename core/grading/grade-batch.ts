import type { Task } from "../../schemas/case.ts";
import type { Criterion } from "../../schemas/criterion.ts";
import type { Grade } from "../../schemas/grade.ts";
import type { Hash } from "../../schemas/primitives.ts";
import type { RunSummary, Store, StoredGrade } from "../store/store.ts";
import { gradeReply } from "./checks/index.ts";

const MAX_BATCH_RUNS = 1000;
const MAX_BATCH_BYTES = 8 * 1024 * 1024;

export const AGENT_FAILURE: Grade = {
  outcome: "fail",
  reason: "The agent failed before it answered.",
};

export interface KeyedCriterion {
  key: Hash;
  criterion: Criterion;
}

/** A run, and the criteria that it has no grade for. */
export interface Ungraded {
  run: RunSummary;
  task: Task;
  criteria: KeyedCriterion[];
}

/** Batches whose outputs fit in memory together. A larger output gets a batch to itself. */
export function* boundedBatches(ungraded: readonly Ungraded[]): Generator<Ungraded[]> {
  let batch: Ungraded[] = [];
  let bytes = 0;
  for (const item of ungraded) {
    const isFull =
      batch.length === MAX_BATCH_RUNS || bytes + item.run.outputBytes > MAX_BATCH_BYTES;
    if (isFull && batch.length > 0) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(item);
    bytes += item.run.outputBytes;
  }
  if (batch.length > 0) yield batch;
}

/** Computes the batch's grades and stores them in one transaction. */
export async function gradeBatch(store: Store, batch: readonly Ungraded[]): Promise<StoredGrade[]> {
  const answered = batch.filter(({ run }) => run.outcome === "answered");
  const outputs = await store.outputs(answered.map(({ run }) => run.serial));
  const grades = batch.flatMap(({ run: { serial, outcome }, task, criteria }) =>
    criteria.map(({ key, criterion }) => ({
      serial,
      criterionKey: key,
      grade:
        outcome === "answered"
          ? gradeReply(criterion, outputs.get(serial) ?? "", task)
          : AGENT_FAILURE,
    })),
  );
  await store.addGrades(grades);
  // An answer cut from a reply keeps the whole reply in memory. A copy does not.
  return structuredClone(grades);
}
