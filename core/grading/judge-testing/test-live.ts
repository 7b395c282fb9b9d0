import { z } from "zod";
import { Example, type JudgeTest, type JudgeTestOrder } from "../../../schemas/judge-test.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { errorWithProblems, GroundsealError } from "../../base/errors.ts";
import { getJson, putJson } from "../../base/store.ts";
import { groupBy, inBatches, mapConcurrently } from "../../base/values.ts";
import { readSettings, type Workspace } from "../../base/workspace.ts";
import { askJudge } from "../judges/ask.ts";
import { storedJudgement } from "../judges/judgement.ts";
import { loadJudge, type Judge } from "../judges/load.ts";
import { exampleKey, isModelLabelled, readExamples, type PlacedExample } from "./examples.ts";
import { trackRecordOf } from "./freshness.ts";
import { summarise } from "./summary.ts";
import { resultOf, writeTestRecord } from "./test-records.ts";
import type { TestRequest } from "./test-saved.ts";

const BATCH_SIZE = 500;

/** `ask` sees to it that every batch of the order is asked. It is not called if all were before. */
export async function testLive(
  workspace: Workspace,
  { judge: name, file, tuning = false, ...reading }: TestRequest,
  ask: (order: JudgeTestOrder) => Promise<void>,
): Promise<JudgeTest> {
  const judge = await loadJudge(workspace, name);
  const rows = await readExamples(file, reading);
  const examples = withoutDuplicates(rows, file);
  const order = await orderFor(workspace, judge, examples);
  if (order.batches.length > 0) await ask(order);

  // Nothing is left to ask, so this only reads the stored replies.
  const judged = await mapConcurrently(examples, 1, async (example) => ({
    ...example,
    ...(await askJudge(workspace, judge, example)),
  }));
  const results = judged.map(resultOf);
  const record = await writeTestRecord(workspace, { judge: name, pin: judge.pin, tuning, results });
  const fresh = new Set(
    (await trackRecordOf(workspace, judge)).fresh.map(({ example }) => example),
  );
  return {
    judge: name,
    pin: judge.pin,
    ...summarise(judged),
    duplicates: rows.length - examples.length,
    fresh: results.filter(({ example }) => fresh.has(example)).length,
    record,
  };
}

/** After a failure nothing more is asked, but the calls under way are seen to their end. */
export async function askBatch(
  workspace: Workspace,
  order: JudgeTestOrder,
  batch: Hash,
  { signal, onProgress }: { signal?: AbortSignal; onProgress?: (done: number) => void } = {},
): Promise<void> {
  const judge = await loadJudge(workspace, order.judge);
  if (judge.pin !== order.pin) {
    const message = `The judge ${judge.name} changed while it was being tested.`;
    throw new GroundsealError("changed", message, "Repeat the command.");
  }
  const examples = await getJson(await workspace.store(), batch, z.array(Example));
  const failures: unknown[] = [];
  let done = order.batches.indexOf(batch) * BATCH_SIZE;
  await mapConcurrently(examples, (await readSettings(workspace)).concurrency, async (example) => {
    if (failures.length > 0) return;
    await askJudge(workspace, judge, example, { signal }).then(
      () => onProgress?.(++done),
      (error: unknown) => failures.push(error),
    );
  });
  if (failures.length > 0) throw failures[0];
}

async function orderFor(
  workspace: Workspace,
  judge: Judge,
  examples: readonly Example[],
): Promise<JudgeTestOrder> {
  const store = await workspace.store();
  const unasked: Example[] = [];
  for (const example of examples) {
    if (!(await storedJudgement(store, judge, example))) unasked.push(example);
  }
  const batches = [...inBatches(unasked, BATCH_SIZE)].map((batch) => putJson(store, batch));
  const { name, pin } = judge;
  return { judge: name, pin, examples: unasked.length, batches: await Promise.all(batches) };
}

/** The same question gets the same stored reply, so a repeat would only narrow the bound falsely. */
function withoutDuplicates(examples: readonly PlacedExample[], path: string): PlacedExample[] {
  const groups = [...groupBy(examples, exampleKey).values()];
  const problems = groups.flatMap(([first, ...repeats]) =>
    repeats
      .filter(({ label }) => label !== first?.label)
      .map(({ line }) => ({
        path,
        line,
        message: `repeats line ${first?.line ?? 0} with the other label`,
      })),
  );
  if (problems.length === 0)
    return groups.flatMap((group) => group.find(isModelLabelled) ?? group.slice(0, 1));
  const summary = `${path} labels the same example both pass and fail.`;
  throw errorWithProblems("invalid-input", summary, problems, "Keep the label that is right.");
}
