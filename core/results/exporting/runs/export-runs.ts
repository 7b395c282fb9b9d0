import { createHash } from "node:crypto";
import { RUNS_FORMAT, type ArchivedRun, type ArchiveLine } from "../../../../schemas/export.ts";
import type { Grade } from "../../../../schemas/grade.ts";
import type { Hash } from "../../../../schemas/primitives.ts";
import { casesById, environmentNamed, type Dataset } from "../../../dataset/cases.ts";
import { gradeWith, pastGaps, yieldsToGaps } from "../../../grading/grades.ts";
import { unknownIdsCautions } from "../../scores/discretion.ts";
import { heldBackOf } from "../../scores/held-back.ts";
import type { Store, TaskRef, VariantState } from "../../../base/store.ts";
import { readingOnce, type Workspace } from "../../../base/workspace.ts";
import { jsonLine } from "../../../base/data.ts";
import { storedRun } from "../../traces/stored-run.ts";
import { countedVariants } from "../../../running/runs.ts";
import { planApproval, readRecords } from "../../../base/records.ts";
import { planHash } from "../../../dataset/integrity.ts";
import { openValidDataset } from "../../../grading/datasets.ts";
import { needsJudge, plannedJudge } from "../../../grading/judges.ts";
import { criterionKey, judgeGrader, type Grader } from "../../../grading/checks.ts";

export interface RunsExport {
  dataset: string;
  runs: number;
  /** Nothing is left out of this export, so it gives these cases away. */
  heldBackCases: number;
  /** That the plan's `heldBack` has an unknown id, if so. */
  cautions: string[];
  /** Made as it is read, so keep the workspace open until then. */
  text: AsyncIterable<string>;
}

/** Every run that the dataset has at this moment, with all that it takes to grade it again. */
export async function exportRuns(opened: Workspace, name: string): Promise<RunsExport> {
  const workspace = readingOnce(opened);
  const dataset = await openValidDataset(workspace, name);
  const store = await workspace.store();
  const gradersOf = await judgeGraders(workspace, dataset);
  const mayGrade = await isVerified(workspace, dataset);
  // The runs first: a variant is stored no later than its runs, so none can be missing.
  const serials = await store.runSerials(dataset.name);
  const states = await statesOf(workspace, dataset);

  async function* lines(): AsyncGenerator<ArchiveLine> {
    yield { kind: "header", format: RUNS_FORMAT, version: 1, dataset: dataset.name };
    for (const state of states) yield { kind: "variant", ...state };
    for (const serial of serials) {
      const run = await storedRun(store, serial);
      yield { ...run, verdicts: await verdictsOn(store, serial, run, { gradersOf, mayGrade }) };
    }
  }
  const { hidden, unknownIds } = await heldBackOf(workspace, dataset);
  return {
    dataset: dataset.name,
    runs: serials.length,
    heldBackCases: hidden.size,
    cautions: unknownIdsCautions(unknownIds),
    text: sealed(lines()),
  };
}

/** Runs can be exported from any files, but nothing is graded against files that are not verified. */
async function isVerified(workspace: Workspace, { name, snapshot }: Dataset): Promise<boolean> {
  const { statements } = await readRecords(workspace, name);
  return planApproval(statements, planHash(snapshot)) !== undefined;
}

/** Marked as they count in this checkout, since the reader may not have the variants' files. */
async function statesOf(workspace: Workspace, dataset: Dataset): Promise<VariantState[]> {
  const stored = await (await workspace.store()).variantStates(dataset.name);
  const counted = await countedVariants(workspace, dataset);
  const byHash = new Map([...stored, ...counted].map((variant) => [variant.hash, variant]));
  return [...byHash.values()].map((variant) => ({
    variant,
    superseded: !counted.includes(variant),
  }));
}

async function* sealed(lines: AsyncIterable<ArchiveLine>): AsyncGenerator<string> {
  const digest = createHash("sha256");
  for await (const line of lines) {
    const text = `${jsonLine(line)}\n`;
    digest.update(text);
    yield text;
  }
  yield `${jsonLine({ kind: "end", sha256: digest.digest("hex") } satisfies ArchiveLine)}\n`;
}

/** Only a judge's grades travel. What code decides is computed again where the runs arrive. */
async function verdictsOn(
  store: Store,
  serial: number,
  run: ArchivedRun,
  { gradersOf, mayGrade }: { gradersOf: JudgeGraders; mayGrade: boolean },
): Promise<Record<Hash, Grade> | undefined> {
  const graders = gradersOf(run);
  if (!graders?.size || run.outcome !== "answered") return undefined;
  const stored = await store.gradesOf([serial]);
  const { id, caseId, taskHash, variantHash, round, outcome, counted, costUsd, seconds, output } =
    run;
  const slot = { caseId, taskHash, variantHash, round };
  const summary = {
    serial,
    id,
    ...slot,
    outcome,
    counted,
    costUsd,
    seconds,
    outputBytes: Buffer.byteLength(output),
  };
  const verdicts: Record<Hash, Grade> = {};
  for (const [key, grader] of graders) {
    const grade =
      stored.findLast(({ criterionKey }) => criterionKey === key)?.grade ??
      (mayGrade && (await gradeWith(grader, { ...summary, output, steps: run.account?.steps })));
    if (grade && !grade.pending) verdicts[key] = grade;
  }
  return verdicts;
}

/** The graders of a task's judge criteria, by criterion key. Nothing if the dataset lacks the task. */
export type JudgeGraders = (task: TaskRef) => Map<Hash, Grader> | undefined;

export async function judgeGraders(
  workspace: Workspace,
  dataset: Dataset,
  graderOf: typeof judgeGrader = judgeGrader,
): Promise<JudgeGraders> {
  const store = await workspace.store();
  const judge = await plannedJudge(workspace, dataset);
  const cases = casesById(dataset);
  return ({ caseId, taskHash }) => {
    const placed = cases.get(caseId);
    if (placed?.taskHash !== taskHash) return undefined;
    const graders = new Map<Hash, Grader>();
    for (const criterion of placed.content.truth.criteria) {
      if (!judge || !needsJudge(criterion)) continue;
      const grader = graderOf(store, judge, placed, criterion);
      const environment = environmentNamed(dataset, placed.environment);
      // The audit counts the judge's own verdicts, and a score rests on what a gap leaves of them.
      const yielding = yieldsToGaps(criterion, { environment, placed }) ? [pastGaps(grader)] : [];
      for (const one of [grader, ...yielding]) graders.set(criterionKey(criterion, one), one);
    }
    return graders;
  };
}
