import type { Case } from "../../../schemas/case.ts";
import { sha256 } from "../../base/data.ts";
import { recall, type Workspace } from "../../base/workspace.ts";
import { allCases, type PlacedCase, type VerifiedDataset } from "../../dataset/cases.ts";
import { gradeCases, type GradedCase, type GradingOptions } from "../../grading/grades.ts";
import { countedRunsStamp, isSelfContained } from "./case-memo.ts";

export interface CaseReader<Value> {
  /** With one, a workspace that remembers holds the values, and reads a case only if it changed. */
  purpose?: string;
  /** Cases to read all the same. */
  wanted?: readonly PlacedCase[];
  read: (graded: GradedCase) => Promise<Value>;
  /** Called for every case, in order. */
  use: (value: Value, placed: PlacedCase) => void;
}

/**
 * Goes through a dataset's graded cases. Values too large for the cache are held here, by the
 * parsed case, which stays one object only while its bytes and its surroundings stay the same.
 */
export async function forEachGradedCase<Value extends object>(
  workspace: Workspace,
  dataset: VerifiedDataset,
  { purpose, wanted = [], read, use }: CaseReader<Value>,
  options: GradingOptions,
): Promise<void> {
  const held =
    purpose === undefined || !workspace.memory
      ? undefined
      : await heldValues<Value>(workspace, dataset, purpose);
  for (const { content } of wanted) held?.delete(content);
  const cases = allCases(dataset);
  const known = cases.map(({ content }) => held?.get(content));
  let next = 0;
  function useKnown(): void {
    for (let value, placed; (value = known[next]) && (placed = cases[next]); next++)
      use(value, placed);
  }

  useKnown();
  const unknown = cases.filter((_, at) => !known[at]);
  for await (const graded of gradeCases(workspace, dataset, unknown, options)) {
    const { placed } = graded;
    const value = await read(graded);
    if (held && isSelfContained(placed)) held.set(placed.content, value);
    use(value, placed);
    next++;
    useKnown();
  }
}

async function heldValues<Value>(
  workspace: Workspace,
  dataset: VerifiedDataset,
  purpose: string,
): Promise<WeakMap<Case, Value>> {
  const stamp = sha256(JSON.stringify(await countedRunsStamp({ workspace, dataset })));
  // Runs are only added, so values of an earlier stamp are let go at once.
  const last = await recall(workspace, [purpose, dataset.name], "", () =>
    Promise.resolve({ stamp, values: new WeakMap<Case, Value>() }),
  );
  if (last.stamp !== stamp) Object.assign(last, { stamp, values: new WeakMap() });
  return last.values;
}
