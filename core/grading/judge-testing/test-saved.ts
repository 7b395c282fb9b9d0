import type { JudgeTest } from "../../../schemas/judge-test.ts";
import { unique } from "../../base/system/collections.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { exampleKey } from "./example-key.ts";
import { readExamples } from "./read-examples.ts";
import { readSavedVerdicts, withSavedVerdicts } from "./saved-verdicts.ts";
import { summarise } from "./summary.ts";
import { resultOf, writeTestRecord } from "./test-records.ts";
import type { ReadOptions } from "../../base/rows/text-file.ts";

export interface TestRequest extends ReadOptions {
  judge: string;
  /** Holds the labelled examples. */
  file: string;
  /** Mark the examples as used for tuning. */
  tuning?: boolean;
}

/** Scores verdicts that were made elsewhere. Nothing shows which pin made them, so none is fresh. */
export async function testSavedVerdicts(
  workspace: Workspace,
  { judge, file, tuning = false, verdicts, ...reading }: TestRequest & { verdicts: string },
): Promise<JudgeTest> {
  const examples = await readExamples(file, reading);
  const judged = withSavedVerdicts(
    examples,
    await readSavedVerdicts(verdicts, judge, reading),
    file,
  );
  const record = tuning
    ? await writeTestRecord(workspace, { judge, pin: null, tuning, results: judged.map(resultOf) })
    : null;
  const duplicates = examples.length - unique(examples.map(exampleKey)).length;
  return { judge, pin: null, ...summarise(judged), duplicates, fresh: 0, record };
}
