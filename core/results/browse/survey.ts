import { RunKind, type RunRow } from "../../../schemas/console/runs.ts";
import type { Layer } from "../../../schemas/criteria/common.ts";
import type { Verdict } from "../../../schemas/grade.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Variant } from "../../../schemas/run.ts";
import type { PlacedCase, VerifiedDataset } from "../../dataset/cases.ts";
import { GroundsealError } from "../../base/errors.ts";
import { openForGrading, type GradedCase, type GradedRun } from "../../grading/grades.ts";
import type { RunSummary } from "../../base/store.ts";
import { readingOnce, type Workspace } from "../../base/workspace.ts";
import { costlyReasons, layersOf } from "../scores/case-result.ts";
import { IS_OF_KIND, verdictIn } from "../scores/run-kinds.ts";
import type { UnfinishedRun } from "../scores/unfinished.ts";
import { scoreAndList, type Scored } from "../scores/score.ts";
import { countedVariants, hasUnseenCost } from "../../running/runs.ts";

type Ending = Pick<UnfinishedRun, "serial" | "isRefusal" | "reason">;

export interface SurveyedRun extends RunRow {
  serial: number;
  /** Of a refusal or a breakdown. */
  reason?: string;
  /** Its verdict by each layer alone. Absent if its case has only one. */
  layers?: Partial<Record<Layer, Verdict>>;
}

/** The report, and a line about every run behind it. Views are cut from this without regrading. */
export interface Survey extends Scored {
  dataset: VerifiedDataset;
  /** In the dataset's order, then by variant and round. */
  runsByCase: ReadonlyMap<string, readonly SurveyedRun[]>;
  runsById: ReadonlyMap<Hash, SurveyedRun>;
  heldBack: ReadonlySet<string>;
}

/** Of the work tree: pinned if it equals its pin in every byte, and provisional otherwise. */
export async function surveyDataset(opened: Workspace, name: string): Promise<Survey> {
  const workspace = readingOnce(opened);
  const dataset = await openForGrading(workspace, name, { provisional: true });
  const states = await countedVariants(workspace, dataset);
  const variants = new Map(states.map((variant) => [variant.hash, variant]));
  const byCase: (readonly SurveyedRun[])[] = [];
  const scored = await scoreAndList(
    workspace,
    dataset,
    {},
    {
      purpose: "survey",
      rowsOf: (graded, unfinished) => runsOf(graded, unfinished, variants),
      byCase,
    },
  );
  let runsByCase: Survey["runsByCase"] | undefined;
  let runsById: Survey["runsById"] | undefined;
  const heldBack = new Set(scored.cases.filter((one) => one.isHeldBack).map((one) => one.case));
  return {
    ...scored,
    dataset,
    heldBack,
    // Only the views of runs need these.
    get runsByCase() {
      return (runsByCase ??= new Map(scored.cases.map((one, at) => [one.case, byCase[at] ?? []])));
    },
    get runsById() {
      return (runsById ??= new Map(byCase.flat().map((run) => [run.id, run])));
    },
  };
}

export function runNamed({ dataset, runsById }: Survey, id: string): SurveyedRun {
  const run = runsById.get(id);
  if (run) return run;
  throw new GroundsealError(
    "not-found",
    `${dataset.name} has no such run of its present tasks and variants.`,
    "Its task or variant may have changed since, or it was made on another machine.",
  );
}

function runsOf(
  { placed, runs, uncounted }: GradedCase,
  unfinished: readonly Ending[],
  variants: ReadonlyMap<Hash, Variant>,
): SurveyedRun[] {
  const { criteria } = placed.content.truth;
  const layers = layersOf(placed);
  const endings = new Map(unfinished.map((run) => [run.serial, run]));
  const rowOf = (run: RunSummary, graded?: GradedRun): SurveyedRun => {
    const ending = endings.get(run.serial);
    const kinds = graded ? kindsOf(graded, placed, ending) : [];
    const variant = variants.get(run.variantHash);
    const row: SurveyedRun = {
      serial: run.serial,
      id: run.id,
      case: placed.caseId,
      environment: placed.environment,
      variant: variant?.name ?? run.variantHash,
      round: run.round,
      outcome: run.outcome,
      verdict: graded?.verdict ?? (run.outcome === "harness-fault" ? "fault" : "uncounted"),
      isCostly: kinds.includes("costly"),
      kinds,
      failed: criteria
        .filter((_, at) => graded?.grades[at]?.outcome === "fail")
        .map(({ id }) => id),
      costUsd: variant && hasUnseenCost(variant) ? undefined : run.costUsd,
      seconds: run.seconds,
    };
    if (ending) row.reason = ending.reason;
    if (ending?.isRefusal) row.isRefused = true;
    if (graded && layers.length > 1)
      row.layers = Object.fromEntries(layers.map((one) => [one, verdictIn(one, placed, graded)]));
    return row;
  };
  return [...runs.map((run) => rowOf(run, run)), ...uncounted.map((run) => rowOf(run))].sort(
    (left, right) => left.variant.localeCompare(right.variant, "en") || left.round - right.round,
  );
}

type KindTest = (run: GradedRun, placed: PlacedCase, ending: Ending | undefined) => boolean;

const KIND_TESTS: Record<RunKind, KindTest> = {
  ...IS_OF_KIND,
  counted: () => true,
  costly: (run, { content }) => costlyReasons(content, run).length > 0,
  refused: (_run, _placed, ending) => ending?.isRefusal === true,
  brokeDown: (_run, _placed, ending) => ending?.isRefusal === false,
};

/** A copy of what `filter` gives, which has room for many more, and is kept for every run. */
function kindsOf(...run: Parameters<KindTest>): RunKind[] {
  return RunKind.options.filter((kind) => KIND_TESTS[kind](...run)).slice();
}
