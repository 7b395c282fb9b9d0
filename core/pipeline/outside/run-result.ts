import type { LimitFunction } from "p-limit";
import { ServedGrade, type RunResult } from "../../../schemas/outside.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { GroundsealError, toFailure } from "../../base/errors.ts";
import type { RunSummary, Store } from "../../base/store.ts";
import { quote } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import { environmentNamed, type PlacedCase, type VerifiedDataset } from "../../dataset/cases.ts";
import { isScored } from "../../grading/checks.ts";
import { gradeCases, namedGrades, type GradedRun } from "../../grading/grades.ts";
import { askJudge, openQuestions, plannedJudge, requireJudge } from "../../grading/judges.ts";
import type { ServedCase } from "./served-cases.ts";

export interface Scoring {
  workspace: Workspace;
  dataset: VerifiedDataset;
  variantHash: Hash;
  /** Bounds the runs that are judged and graded at once. */
  turns: LimitFunction;
}

/** How the run in a slot ended, with the grades that `report` counts for it. */
export async function resultOf(
  scoring: Scoring,
  { listed, placed }: ServedCase,
  round: number,
): Promise<RunResult> {
  const { workspace, dataset, variantHash, turns } = scoring;
  const store = await workspace.store();
  const attempts = (await store.runsOf(dataset.name, [placed], [variantHash])).filter(
    (attempt) => attempt.round === round,
  );
  const run = attempts.find(({ counted }) => counted) ?? attempts.at(-1);
  if (!run) {
    const message = `No run of ${quote(listed.id)} has ended in round ${round}.`;
    throw new GroundsealError("not-found", message, "Open one with POST /runs/open.");
  }
  const { id, serial, outcome } = run;
  const account =
    outcome === "answered" ? undefined : (await store.transcripts([serial])).get(serial);
  const ended = {
    version: 1 as const,
    case: listed.id,
    round,
    ...(!listed.heldBack && { run: id }),
    outcome,
    cause: account?.cause,
    reason: account?.reason,
  };
  if (!run.counted) return { ...ended, verdict: null, unscored: true, grades: [] };

  const { verdict, grades } = await turns(async () => {
    await judge(scoring, store, placed, run);
    return graded(scoring, placed, run);
  });
  const waiting = grades.filter(({ pending }) => pending);
  const shown = listed.heldBack ? [] : namedGrades(placed, grades);
  return {
    ...ended,
    verdict,
    ...(!isScored({ verdict, grades }) && { unscored: true }),
    ...(waiting.length > 0 && { pending: waiting.every((it) => it.unjudged) ? "judge" : "run" }),
    grades: shown.map((grade) => ServedGrade.parse(grade)),
  };
}

/** Without the judge's settings, or a budget, its verdicts stay missing, as they do in a report. */
async function judge(
  { workspace, dataset }: Scoring,
  store: Store,
  placed: PlacedCase,
  run: RunSummary,
): Promise<void> {
  const planned = await plannedJudge(workspace, dataset);
  if (!planned || "error" in planned) return;
  const questions = openQuestions({
    store: { ...store, runsOf: () => Promise.resolve([run]) },
    dataset: dataset.name,
    judge: planned,
    cases: [placed],
  });
  try {
    for await (const question of questions) {
      const allowed = requireJudge(planned, [environmentNamed(dataset, placed.environment)]);
      await askJudge(workspace, allowed, question, { dataset: dataset.name });
    }
  } catch (error) {
    if (toFailure(error).code !== "budget-spent") throw error;
  }
}

async function graded(
  { workspace, dataset }: Scoring,
  placed: PlacedCase,
  { id, serial }: RunSummary,
): Promise<GradedRun> {
  for await (const { runs } of gradeCases(workspace, dataset, [placed], { runsModules: true })) {
    const run = runs.find((one) => one.serial === serial);
    if (run) return run;
  }
  const message = `the run ${id} no longer counts: another version of its variant has taken over.`;
  throw new GroundsealError("out-of-order", message, "Serve one version at a time.");
}
