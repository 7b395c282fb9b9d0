import type { Layer } from "../../../schemas/criteria/common.ts";
import type { Verdict } from "../../../schemas/grade.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { CaseList, CostlyFailure } from "../../../schemas/report.ts";
import type { PlacedCase } from "../../dataset/cases.ts";
import type { GradedCase, GradedRun } from "../../grading/grades.ts";
import { isScored } from "../../grading/checks.ts";
import { groupBy, mean, oncePer, unique } from "../../base/values.ts";
import { verdictIn } from "./run-kinds.ts";
import type { Case } from "../../../schemas/case.ts";
import type { Variant } from "../../../schemas/run.ts";

interface CaseScore {
  passed: number;
  /** Passed, failed and unsettled runs. */
  scored: number;
}

/** How one variant did on one case. Never alter it, since equal ones may be one object. */
export interface CaseOutcome extends CaseScore {
  costlyFailures: number;
  /** By each layer's criteria alone. Absent if all of the case's criteria are of the answer. */
  byLayer?: Partial<Record<Layer, CaseScore>>;
}

export interface CaseResult {
  case: string;
  unit: string;
  environment: string;
  type?: string;
  tier?: number;
  /** If so, nothing may show its id or its details. */
  isHeldBack: boolean;
  /** Only the variants that have a scored run on it. */
  byVariant: Map<Hash, CaseOutcome>;
  /** Several variants have a scored run on it, and every one of those passed. */
  isSaturated: boolean;
  /** The runs that are in no rate, as they were skipped or await a verdict. Absent if none is. */
  unscored?: Pick<GradedRun, "variantHash" | "verdict">[];
}

/** Two copies of a hash have to be compared letter by letter, and one string need not. */
const sharedHash = oncePer((hash: Hash) => hash);

export function caseResultOf({ placed, runs }: GradedCase, isHeldBack: boolean): CaseResult {
  const {
    caseId,
    environment,
    content: { type, tier },
  } = placed;
  const scored = runs.filter(isScored);
  const byVariant = new Map<Hash, CaseOutcome>();
  for (const [hash, own] of groupBy(scored, (run) => run.variantHash)) {
    byVariant.set(sharedHash(hash), outcomeOf(placed, own));
  }
  const unscored = runs
    .filter((run) => !isScored(run))
    .map(({ variantHash, verdict }) => ({ variantHash, verdict }));
  const isSaturated =
    byVariant.size > 1 && [...byVariant.values()].every((one) => one.passed === one.scored);
  const unit = unitOf(placed);
  const result = {
    case: caseId,
    unit,
    environment,
    type,
    tier,
    isHeldBack,
    isSaturated,
    byVariant,
  };
  return unscored.length > 0 ? { ...result, unscored } : result;
}

/** A variant's pass rate if every run or verdict that it lacks should fail, and if all should pass. */
export function possibleRateOf(
  cases: readonly CaseResult[],
  variant: Hash,
  rounds: number,
): [number, number] {
  const rates = cases.flatMap(({ byVariant, unscored = [] }) => {
    const { passed = 0, scored = 0 } = byVariant.get(variant) ?? {};
    const own = unscored.filter(({ variantHash }) => variantHash === variant);
    const unjudged = own.filter(({ verdict }) => verdict !== "skipped").length;
    const open = unjudged + Math.max(0, rounds - scored - own.length);
    const all = scored + open;
    return all === 0 ? [] : { least: passed / all, most: (passed + open) / all };
  });
  if (rates.length === 0) return [0, 1];
  return [mean(rates.map(({ least }) => least)), mean(rates.map(({ most }) => most))];
}

export function listCases(cases: readonly Pick<CaseResult, "case" | "isHeldBack">[]): CaseList {
  const named = cases.filter(({ isHeldBack }) => !isHeldBack).map((one) => one.case);
  return { count: cases.length, cases: named };
}

export function layersOf({ content }: PlacedCase): Layer[] {
  const layers = content.truth.criteria.map(({ layer }) => layer);
  return layers.length > 1 ? unique(layers) : layers;
}

/** There are few distinct ones, and one is kept for each variant on each case. */
const plainOutcome = oncePer((passed: number) =>
  oncePer((scored: number) =>
    oncePer((costlyFailures: number): CaseOutcome => ({ passed, scored, costlyFailures })),
  ),
);

function outcomeOf(placed: PlacedCase, runs: readonly GradedRun[]): CaseOutcome {
  const { passed, scored } = countVerdicts(runs.map(({ verdict }) => verdict));
  const costlyFailures = runs.filter((run) => costlyReasons(placed.content, run).length > 0).length;
  const layers = layersOf(placed);
  if (layers.every((layer) => layer === "answer"))
    return plainOutcome(passed)(scored)(costlyFailures);

  const scoreIn = (layer: Layer): CaseScore =>
    countVerdicts(runs.map((run) => verdictIn(layer, placed, run)));
  const byLayer = Object.fromEntries(layers.map((layer) => [layer, scoreIn(layer)]));
  return { passed, scored, costlyFailures, byLayer };
}

function countVerdicts(verdicts: readonly Verdict[]): CaseScore {
  return {
    passed: verdicts.filter((verdict) => verdict === "passed").length,
    scored: verdicts.filter((verdict) => verdict !== "skipped").length,
  };
}

/** What statistics take as independent. A twin repeats its original, so they are one unit. */
export function unitOf({ caseId, content }: PlacedCase): string {
  return content.twinOf ?? caseId;
}

/** Why this run's failure is costly. Empty if it did not fail, or failed on nothing so marked. */
export function costlyReasons(
  { costly, truth }: Case,
  { verdict, grades }: Pick<GradedRun, "verdict" | "grades">,
): string[] {
  if (verdict !== "failed") return [];
  const failed = truth.criteria.filter((_, at) => grades[at]?.outcome === "fail");
  return [costly, ...failed.map((criterion) => criterion.costly)].filter(
    (reason) => reason !== undefined,
  );
}

export function costlyFailuresOf(
  { placed: { caseId, environment, content }, runs }: GradedCase,
  variants: readonly Variant[],
): CostlyFailure[] {
  if ([content, ...content.truth.criteria].every(({ costly }) => costly === undefined)) return [];
  return variants.flatMap(({ name, hash }) => {
    const own = runs.filter(({ variantHash }) => variantHash === hash);
    const failures = own.map((run) => costlyReasons(content, run)).filter((why) => why.length > 0);
    if (failures.length === 0) return [];
    return {
      case: caseId,
      environment,
      variant: name,
      variantHash: hash,
      reasons: unique(failures.flat()),
      failures: failures.length,
      runs: own.length,
    };
  });
}
