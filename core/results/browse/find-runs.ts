import type { Paging } from "../../../schemas/console/route.ts";
import { RunVerdict, type RunFilter } from "../../../schemas/console/runs.ts";
import { allCases, type PlacedCase } from "../../dataset/cases.ts";
import { unique } from "../../base/values.ts";
import { SPLIT_VALUES } from "../scores/splits.ts";
import type { Survey, SurveyedRun } from "./survey.ts";

/** What filters ask about is kept in columns, since visiting 150,000 objects takes too long. */
export interface RunIndex {
  runs: SurveyedRun[];
  cases: IndexedCase[];
  variantNames: string[];
  /** For each run, a place in `variantNames`. */
  variants: Uint32Array;
  /** For each run, a place among the options of `RunVerdict`. */
  verdicts: Uint8Array;
}

interface IndexedCase {
  placed: PlacedCase;
  id: string;
  lowerCaseId: string;
  isHeldBack: boolean;
  /** Its runs lie from `start` up to `end`. */
  start: number;
  end: number;
}

export interface FoundRuns {
  total: number;
  page: SurveyedRun[];
  /** Under every filter but the verdict. */
  verdicts: Record<RunVerdict, number>;
}

export function indexRuns({ dataset, runsByCase, heldBack }: Survey): RunIndex {
  const runs: SurveyedRun[] = [];
  const cases = allCases(dataset).map((placed) => {
    const [id, start] = [placed.caseId, runs.length];
    for (const run of runsByCase.get(id) ?? []) runs.push(run);
    const isHeldBack = heldBack.has(id);
    return { placed, id, lowerCaseId: id.toLowerCase(), isHeldBack, start, end: runs.length };
  });
  const variantNames = unique(runs.map(({ variant }) => variant));
  return {
    runs,
    cases,
    variantNames,
    variants: Uint32Array.from(runs, ({ variant }) => variantNames.indexOf(variant)),
    verdicts: Uint8Array.from(runs, ({ verdict }) => RunVerdict.options.indexOf(verdict)),
  };
}

export function findRuns(index: RunIndex, wanted: RunFilter & Paging): FoundRuns {
  const { offset, limit } = wanted;
  const variant = wanted.variant ? index.variantNames.indexOf(wanted.variant) : undefined;
  const verdict = wanted.verdict && RunVerdict.options.indexOf(wanted.verdict);
  const counts = new Uint32Array(RunVerdict.options.length);
  const page: SurveyedRun[] = [];
  let total = 0;
  for (const { start, end } of matchingCases(index.cases, wanted)) {
    for (let at = start; at < end; at++) {
      if (variant !== undefined && index.variants[at] !== variant) continue;
      const own = index.verdicts[at] ?? 0;
      counts[own] = (counts[own] ?? 0) + 1;
      if (verdict !== undefined && own !== verdict) continue;
      const run = total >= offset && page.length < limit && index.runs[at];
      if (run) page.push(run);
      total += 1;
    }
  }
  const verdicts = { passed: 0, failed: 0, unsettled: 0, skipped: 0, fault: 0, uncounted: 0 };
  for (const [at, name] of RunVerdict.options.entries()) verdicts[name] = counts[at] ?? 0;
  return { total, page, verdicts };
}

/** Browsing never names a held-back case. Whoever audits one already has its id. */
function matchingCases(
  cases: IndexedCase[],
  { case: text = "", environment, by, value = "" }: RunFilter,
): IndexedCase[] {
  const whole = text === "" ? undefined : cases.find(({ id }) => id === text);
  const part = text.trim().toLowerCase();
  const named = whole
    ? [whole]
    : cases.filter((one) => !one.isHeldBack && (part === "" || one.lowerCaseId.includes(part)));
  return named.filter(
    ({ placed }) =>
      (!environment || placed.environment === environment) &&
      (!by || SPLIT_VALUES[by](placed).includes(value)),
  );
}
