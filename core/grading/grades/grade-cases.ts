import { setImmediate } from "node:timers/promises";
import type { Grade, Verdict } from "../../../schemas/grade.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { environmentNamed, type PlacedCase, type VerifiedDataset } from "../../dataset/cases.ts";
import { requireUnchanged } from "../../environments/fingerprints.ts";
import type { RunSummary, Store, StoredGrade } from "../../base/store.ts";
import { groupBy, mean, unique } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import { boundedBatches, gradeBatch, type Ungraded } from "./grade-batch.ts";
import { GradeWriter } from "./grade-writer.ts";
import { gradersOf, type KeyedGrader } from "./graders.ts";
import { openResources } from "../criteria/resources.ts";
import { verdictOf } from "../criteria/verdict.ts";
import { countAbandonedRuns, countedStore } from "../../running/runs.ts";

/** Few enough to be done with before the garbage collector takes them for long-lived. */
const RUNS_AT_ONCE = 150;

export interface GradedRun extends RunSummary {
  /** In the order of the case's criteria. */
  grades: Grade[];
  verdict: Verdict;
  /** Whether every grade came from the store. */
  isReused: boolean;
  /** What the store held beforehand, under every criterion that the run ever met. */
  earlier: readonly StoredGrade[];
}

export interface GradedCase {
  placed: PlacedCase;
  graders: readonly KeyedGrader[];
  criterionKeys: Hash[];
  /** The counted runs of the case's present task. */
  runs: GradedRun[];
  /** Harness faults, and runs that came to a filled slot. */
  uncounted: RunSummary[];
  /** How many runs were made for an earlier form of the task. */
  stale: number;
}

export interface GradingOptions {
  /** Recompute the grades that the store already has. */
  fresh?: boolean;
  /** Let the dataset's own modules run. Otherwise the grades that they still owe are pending. */
  runsModules?: boolean;
  /** Called after every batch, with numbers of cases. */
  onProgress?: (done: number, total: number) => void;
}

interface PreparedCase {
  placed: PlacedCase;
  graders: KeyedGrader[];
}

interface StoredCase extends PreparedCase {
  counted: { run: RunSummary; earlier: StoredGrade[] }[];
  uncounted: RunSummary[];
  stale: number;
}

/** Every case in order, with its runs graded. Only the grades that the store lacks are computed. */
export async function* gradeCases(
  workspace: Workspace,
  dataset: VerifiedDataset,
  cases: readonly PlacedCase[],
  { fresh = false, runsModules, onProgress }: GradingOptions = {},
): AsyncGenerator<GradedCase> {
  let done = 0;
  // SQLite and the checks never wait, so without this no heartbeat or signal would get a turn.
  const pause = (doneInGroup = 0): Promise<void> => {
    onProgress?.(done + doneInGroup, cases.length);
    return setImmediate();
  };

  const store = await countedStore(workspace, dataset);
  await countAbandonedRuns(store);
  const writer = new GradeWriter(store);
  const resources = openResources();
  /** A grade that a service helped to decide is kept only if the service is unchanged after it. */
  async function confirmEvidence(group: readonly PlacedCase[]): Promise<void> {
    if (!resources.isOpen("evidence")) return;
    for (const name of unique(group.map(({ environment }) => environment)))
      await requireUnchanged(workspace, dataset, environmentNamed(dataset, name));
  }
  try {
    for (let size = 1; done < cases.length;) {
      const group = cases.slice(done, done + size);
      const prepared: PreparedCase[] = [];
      for (const placed of group) {
        const environment = environmentNamed(dataset, placed.environment);
        const graders = await gradersOf({
          workspace,
          dataset,
          environment,
          placed,
          resources,
          runsModules,
        });
        prepared.push({ placed, graders });
      }
      const stored = await readCases(store, dataset.name, prepared);
      let computed: StoredGrade[] = [];
      for (const batch of boundedBatches(ungradedRuns(stored, fresh))) {
        const grades = await gradeBatch(store, batch);
        await confirmEvidence(group);
        await writer.add(grades);
        computed = computed.concat(grades);
        await pause(group.findIndex(({ caseId }) => caseId === batch.at(-1)?.run.caseId));
      }
      // A caller that knows the last case may never ask for another.
      if (done + group.length === cases.length) await writer.flush();
      const computedByRun = groupBy(computed, ({ serial }) => serial);
      for (const one of stored) yield withGrades(one, computedByRun);
      done += group.length;
      size = nextGroupSize(stored);
      await pause();
    }
  } finally {
    await writer.flush().finally(() => resources.close());
  }
}

/** The grades under these keys, or nothing if one is missing. Of two for one key, the later holds. */
export function gradesUnder(
  keys: readonly Hash[],
  stored: readonly StoredGrade[],
): Grade[] | undefined {
  const grades = keys.map((key) => stored.findLast((one) => one.criterionKey === key)?.grade);
  return grades.every((grade) => grade !== undefined) ? grades : undefined;
}

/** The next cases may have more runs each than the last had, so groups grow only by doubling. */
function nextGroupSize(last: readonly StoredCase[]): number {
  const runsEach = mean(last.map(({ counted }) => counted.length));
  return Math.min(2 * last.length, Math.ceil(RUNS_AT_ONCE / Math.max(1, runsEach)));
}

async function readCases(
  store: Store,
  dataset: string,
  prepared: readonly PreparedCase[],
): Promise<StoredCase[]> {
  const cases = prepared.map(({ placed }) => placed);
  const { runs, stale } = await store.runsOfCases(dataset, cases);
  const grades = await store.gradesOf(runs.map(({ serial }) => serial));
  const runsByCase = groupBy(runs, ({ caseId }) => caseId);
  const gradesByRun = groupBy(grades, ({ serial }) => serial);
  return prepared.map(({ placed, graders }) => {
    const own = runsByCase.get(placed.caseId) ?? [];
    const counted = own.filter((run) => run.counted);
    return {
      placed,
      graders,
      counted: counted.map((run) => ({ run, earlier: gradesByRun.get(run.serial) ?? [] })),
      uncounted: own.filter((run) => !run.counted),
      stale: stale.get(placed.caseId) ?? 0,
    };
  });
}

function ungradedRuns(cases: readonly StoredCase[], fresh: boolean): Ungraded[] {
  const ungraded: Ungraded[] = [];
  for (const { graders: all, counted } of cases) {
    for (const { run, earlier } of counted) {
      const graders = all.filter(
        ({ key }) => fresh || !earlier.some((grade) => grade.criterionKey === key),
      );
      if (graders.length > 0) ungraded.push({ run, graders });
    }
  }
  return ungraded;
}

function withGrades(
  { placed, graders, counted, uncounted, stale }: StoredCase,
  computedByRun: ReadonlyMap<number, StoredGrade[]>,
): GradedCase {
  const criterionKeys = graders.map(({ key }) => key);
  const runs = counted.map(({ run, earlier }) => {
    const computed = computedByRun.get(run.serial) ?? [];
    const grades = gradesUnder(criterionKeys, earlier.concat(computed));
    if (!grades) throw new Error(`A criterion of run ${run.id} was left without a grade.`);
    const isReused = computed.every(({ grade }) => grade.pending);
    // The summary was read for this alone, and copying it would take longer than grading it.
    return Object.assign(run, { grades, verdict: verdictOf(grades), isReused, earlier });
  });
  return { placed, graders, criterionKeys, runs, uncounted, stale };
}
