import type { JudgeRef } from "../../../schemas/judge.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { groupBy } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import { isFalsePass } from "./agreement.ts";
import { exampleKey, readExamples, starterFile } from "./examples.ts";
import { readTestRecords, type RecordedTest, type TestResult } from "./test-records.ts";

/** Everything that one pin was tested on, pooled, so that nobody can pick the best of several tests. */
export interface TrackRecord {
  /** One result for each example that counts towards a certificate. */
  fresh: TestResult[];
  /** How many examples do not count, by cause. */
  setAside: Record<"tuning" | "modelLabelled" | "relabelled", number>;
  tests: Hash[];
}

export async function trackRecordOf(workspace: Workspace, judge: JudgeRef): Promise<TrackRecord> {
  const records = await readTestRecords(workspace);
  const tests = records.filter(({ pin }) => pin === judge.pin);
  const tuned = examplesUsedForTuning(records, judge);
  const starter = new Set((await readExamples(starterFile())).map(exampleKey));

  const fresh: TestResult[] = [];
  const setAside = { tuning: 0, modelLabelled: 0, relabelled: 0 };
  const byExample = groupBy(
    tests.flatMap(({ results }) => results),
    ({ example }) => example,
  );
  for (const [example, results] of byExample) {
    const counted = resultThatCounts(results);
    if (starter.has(example) || results.some(({ modelLabelled }) => modelLabelled))
      setAside.modelLabelled++;
    else if (tuned.has(example)) setAside.tuning++;
    else if (counted) fresh.push(counted);
    else setAside.relabelled++;
  }
  return { fresh, setAside, tests: tests.map(({ id }) => id).sort() };
}

/** Judges that ever shared a pin are one judge: a copy under a new name keeps its past. */
function examplesUsedForTuning(
  records: readonly RecordedTest[],
  { name, pin }: JudgeRef,
): Set<Hash> {
  const [names, pins] = [new Set([name]), new Set([pin])];
  for (let known = 0; names.size + pins.size > known;) {
    known = names.size + pins.size;
    for (const record of records) {
      if (record.pin === null || !(names.has(record.judge) || pins.has(record.pin))) continue;
      names.add(record.judge);
      pins.add(record.pin);
    }
  }
  const tuning = records.filter(
    (record) => record.tuning || (names.has(record.judge) && record.pin !== pin),
  );
  return new Set(tuning.flatMap(({ results }) => results.map(({ example }) => example)));
}

/** Neither asking again nor changing a label after seeing the verdict can improve the figures. */
function resultThatCounts(results: readonly TestResult[]): TestResult | undefined {
  const falsePass = results.find(isFalsePass);
  if (falsePass || new Set(results.map(({ label }) => label)).size > 1) return falsePass;
  return results.find(({ label, verdict }) => label !== verdict) ?? results[0];
}
