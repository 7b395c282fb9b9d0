import { setImmediate } from "node:timers/promises";
import type { Case, Truth } from "../../../schemas/case.ts";
import { hasKey } from "../../../schemas/criterion.ts";
import { sha256 } from "../../base/data.ts";
import { oncePer } from "../../base/values.ts";
import { openMemo, type Workspace } from "../../base/workspace.ts";
import {
  asWritten,
  surroundingsOf,
  type Dataset,
  type Environment,
  type PlacedCase,
} from "../../dataset/cases.ts";
import { needsJudge } from "../../grading/judges.ts";
import { countedVariants } from "../../running/runs.ts";

const KEY_DIGITS = 32;
const CASES_AT_ONCE = 200;

export interface MemoSetting {
  workspace: Workspace;
  dataset: Dataset;
  environment: Environment;
}

/** What is known of each of an environment's cases. Without a memory, it never knows anything. */
export interface CaseMemo<Value> {
  /** In the order of the cases. */
  known: readonly (Value | undefined)[];
  unknown: PlacedCase[];
  /** Returns the value to use. */
  set(placed: PlacedCase, value: Value): Value;
  /** False if runs have arrived since it was opened, which known values may lack. */
  close(): Promise<boolean>;
}

/** For values that rest on a case, its surroundings, `inputs` and, with `readsRuns`, its graded runs. */
export async function openCaseMemo<Value extends object>(
  setting: MemoSetting,
  purpose: string,
  { readsRuns = false, inputs = "" } = {},
): Promise<CaseMemo<Value>> {
  const { workspace, dataset, environment } = setting;
  const name = { dataset: dataset.name, environment: environment.name, purpose };
  const keys = workspace.memory ? keysOf(environment) : [];
  const memo = await openMemo<Value>(workspace, name, keys, async () => [
    surroundingsOf(dataset.snapshot, environment.name),
    inputs,
    readsRuns && (await countedRunsStamp(setting)),
  ]);
  const known = memo?.known ?? environment.cases.map(() => undefined);
  const unknown = environment.cases.filter((_, at) => !known[at]);
  return {
    known,
    unknown,
    set(placed, value) {
      const key = memo && keyOf(placed, JSON.stringify);
      return key ? memo.set(key, value) : value;
    },
    async close() {
      const isUnchanged = await memo?.close();
      return isUnchanged === true || unknown.length === known.length;
    },
  };
}

/** For each case in order, a value that rests on nothing but the case and its surroundings. */
export async function mapCases<Value extends object>(
  setting: MemoSetting,
  purpose: string,
  work: (placed: PlacedCase) => Value | Promise<Value>,
  onProgress?: () => void,
): Promise<Value[]> {
  const memo = await openCaseMemo<Value>(setting, purpose);
  const values: Value[] = [];
  let worked = 0;
  for (const placed of setting.environment.cases) {
    const known = memo.known[values.length];
    values.push(known ?? memo.set(placed, await work(placed)));
    if (known || worked++ % CASES_AT_ONCE > 0) continue;
    // Work that never waits would give no heartbeat a turn.
    onProgress?.();
    await setImmediate();
  }
  await memo.close();
  return values;
}

/** Gives the value that is known, or else keeps the one that `compute` gives. */
export type RunsMemo<Value> = (compute: () => Promise<Value>) => Promise<Value>;

/**
 * For one value that rests on the runs of the environment's tasks and on `inputs`, but on no truth.
 * Open it before any run is read.
 */
export async function openRunsMemo<Value>(
  setting: MemoSetting,
  purpose: string,
  inputs: unknown = null,
): Promise<RunsMemo<Value>> {
  const { workspace, dataset, environment } = setting;
  const name = { dataset: dataset.name, environment: environment.name, purpose };
  const memo = await openMemo<[Value]>(workspace, name, [purpose], async () => [
    inputs,
    tasksStamp(environment),
    await countedRunsStamp(setting),
  ]);
  return async (compute) => {
    const known = memo?.known[0];
    if (known) return known[0];
    const value = await compute();
    memo?.set(purpose, [value]);
    await memo?.close();
    return value;
  };
}

/**
 * Whether code decides all its criteria from the reply alone. A judge, a module, a service or
 * another case can decide otherwise with no change here, so nothing is kept of such a case.
 */
export function isSelfContained({ content, isWithheld }: PlacedCase): boolean {
  return !isWithheld && content.truth.criteria.every((one) => hasKey(one) && !needsJudge(one));
}

const knownKeys = new WeakMap<readonly PlacedCase[], (string | null)[]>();

function keysOf({ cases }: Environment): (string | null)[] {
  // Cases may share their truth.
  const textOf = oncePer((truth: Truth) => JSON.stringify(truth));
  const keys = knownKeys.get(cases) ?? cases.map((placed) => keyOf(placed, textOf));
  knownKeys.set(cases, keys);
  return keys;
}

/** Several times as quick as `caseHash`, which also overlooks the order of members. */
function keyOf(placed: PlacedCase, textOf: (truth: Truth) => string): string | null {
  if (!isSelfContained(placed)) return null;
  // A seal names its value, but the value does not say whether it is sealed.
  const written = asWritten(placed.content);
  let text = placed.taskHash + textOf(written.truth);
  for (const name of Object.keys(written) as (keyof Case)[])
    if (name !== "task" && name !== "truth") text += `,${name}:${JSON.stringify(written[name])}`;
  return sha256(text).slice(0, KEY_DIGITS);
}

const tasksStamps = new WeakMap<readonly PlacedCase[], string>();

function tasksStamp({ cases }: Environment): string {
  const stamp =
    tasksStamps.get(cases) ?? sha256(cases.map((one) => one.taskHash + one.caseId).join("\n"));
  tasksStamps.set(cases, stamp);
  return stamp;
}

export async function countedRunsStamp({
  workspace,
  dataset,
}: Omit<MemoSetting, "environment">): Promise<unknown> {
  const store = await workspace.store();
  return [await store.runsStamp(dataset.name), await countedVariants(workspace, dataset)];
}
