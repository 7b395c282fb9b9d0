import type { Grade } from "../../../schemas/grade.ts";
import {
  transcriptReader,
  type RunSummary,
  type Store,
  type StoredGrade,
} from "../../base/store.ts";
import { gradeRun, type KeyedGrader } from "./graders.ts";

const MAX_BATCH_RUNS = 1000;
const MAX_BATCH_BYTES = 8 * 1024 * 1024;

/** A run, and the graders whose grades it lacks. */
export interface Ungraded {
  run: RunSummary;
  graders: KeyedGrader[];
}

/** Batches whose outputs fit in memory together. A larger output gets a batch to itself. */
export function* boundedBatches<Item extends { run: RunSummary }>(
  items: readonly Item[],
): Generator<Item[]> {
  let batch: Item[] = [];
  let bytes = 0;
  for (const item of items) {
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

/** Computes the batch's grades, and stores none. */
export async function gradeBatch(store: Store, batch: readonly Ungraded[]): Promise<StoredGrade[]> {
  const answered = batch.filter(({ run }) => run.outcome === "answered");
  const outputs = await store.outputs(answered.map(({ run }) => run.serial));
  const traced = answered.filter(({ graders }) => graders.some(({ readsSteps }) => readsSteps));
  const needsSteps = new Set(traced.map(({ run }) => run.serial));
  // Transcripts can be far larger than the outputs that bound the batch.
  const transcriptOf = await transcriptReader(store, [...needsSteps]);
  const grades: StoredGrade[] = [];
  for (const { run, graders } of batch) {
    const { serial, caseId, taskHash, variantHash, round } = run;
    const output = outputs.get(serial);
    const steps = needsSteps.has(serial) ? (await transcriptOf(serial))?.steps : undefined;
    const answer =
      output === undefined
        ? undefined
        : { serial, caseId, taskHash, variantHash, round, output, steps };
    for (const { key, grade } of await gradeRun(graders, answer)) {
      grades.push({ serial, criterionKey: key, grade: detached(grade) });
    }
  }
  return grades;
}

/** Text cut from a reply keeps the whole reply in memory. A copy, as the store gives, does not. */
function detached(grade: Grade): Grade {
  const isBare = Object.keys(grade).length === 1;
  return isBare ? grade : (JSON.parse(JSON.stringify(grade)) as Grade);
}
