import type { Paging } from "../../../schemas/console/route.ts";
import { RunKind, RunVerdict, type RunFilter } from "../../../schemas/console/runs.ts";
import { Layer } from "../../../schemas/criteria/common.ts";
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
  /** For each run, a bit for each of its kinds. */
  kinds: Uint16Array;
}

export interface IndexedCase {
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

export interface WantedRuns extends RunFilter, Paging {
  /** The ids of the only runs to consider. */
  among?: ReadonlySet<string>;
}

const bitOf = (kind: RunKind): number => 1 << RunKind.options.indexOf(kind);
const SKIPPED = RunVerdict.options.indexOf("skipped");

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
    kinds: Uint16Array.from(runs, ({ kinds }) => kinds.reduce((all, one) => all | bitOf(one), 0)),
  };
}

/** The wanted runs of these cases. */
export function findRuns(
  index: RunIndex,
  cases: readonly IndexedCase[],
  wanted: WantedRuns,
): FoundRuns {
  const { offset, limit } = wanted;
  const layer = layerOf(wanted);
  const verdictAt = (at: number): number => {
    const inLayer = layer && index.runs[at]?.layers?.[layer];
    return inLayer ? RunVerdict.options.indexOf(inLayer) : (index.verdicts[at] ?? 0);
  };
  const fits = testOf(index, wanted);
  const verdict = wanted.verdict && RunVerdict.options.indexOf(wanted.verdict);
  const counts = new Uint32Array(RunVerdict.options.length);
  const page: SurveyedRun[] = [];
  let total = 0;
  for (const { start, end } of cases) {
    for (let at = start; at < end; at++) {
      if (!fits(at)) continue;
      const own = verdictAt(at);
      // A scored run is no part of a layer's pass rate if none of that layer's criteria applied.
      if (own === SKIPPED && wanted.only === "scored") continue;
      counts[own] = (counts[own] ?? 0) + 1;
      if (verdict !== undefined && own !== verdict) continue;
      const run = total >= offset && page.length < limit && index.runs[at];
      if (run) page.push(layer ? { ...run, layerVerdict: run.layers?.[layer] } : run);
      total += 1;
    }
  }
  const verdicts = { passed: 0, failed: 0, unsettled: 0, skipped: 0, fault: 0, uncounted: 0 };
  for (const [at, name] of RunVerdict.options.entries()) verdicts[name] = counts[at] ?? 0;
  return { total, page, verdicts };
}

function layerOf({ by, value }: RunFilter): Layer | undefined {
  return by === "layer" ? Layer.safeParse(value).data : undefined;
}

/** Whether the run at a place fits the filters that are of neither cases nor verdicts. */
function testOf(
  { runs, variants, variantNames, kinds }: RunIndex,
  { variant: name, only, reason, among }: WantedRuns,
): (at: number) => boolean {
  const variant = name ? variantNames.indexOf(name) : undefined;
  const kind = only && bitOf(only);
  return (at) =>
    (variant === undefined || variants[at] === variant) &&
    (kind === undefined || ((kinds[at] ?? 0) & kind) !== 0) &&
    (!reason || runs[at]?.reason === reason) &&
    (!among || among.has(runs[at]?.id ?? ""));
}

/**
 * Browsing never names a held-back case. Whoever audits one already has its id. Nor is one counted
 * in a search by text, where the count would spell out its id or its reason letter by letter.
 */
export function findCases(
  { cases }: RunIndex,
  { case: text = "", environment, by, value = "", reason }: RunFilter,
): { listed: IndexedCase[]; heldBack: IndexedCase[] } {
  const fits = ({ placed }: IndexedCase): boolean =>
    (!environment || placed.environment === environment) &&
    (!by || SPLIT_VALUES[by](placed).includes(value));
  const whole = text === "" ? undefined : cases.find(({ id }) => id === text);
  if (whole) return { listed: [whole].filter(fits), heldBack: [] };
  const part = text.trim().toLowerCase();
  return {
    listed: cases.filter((one) => !one.isHeldBack && one.lowerCaseId.includes(part) && fits(one)),
    heldBack: part === "" && !reason ? cases.filter((one) => one.isHeldBack && fits(one)) : [],
  };
}
