// A report goes through each variant's scores many times. Taken from the cases one by one, they lie
// far apart in memory, so they are gathered once for each list of cases.
import type { Layer } from "../../../schemas/criteria/common.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { CaseOutcome, CaseResult } from "./case-result.ts";
import type { CaseScore } from "./rates.ts";

interface Column {
  outcomes: CaseOutcome[];
  /** For each outcome, its case's place in the list and unit, and its pass rate. */
  places: number[];
  units: string[];
  rates: number[];
  costlyFailures: number;
  hasLayers: boolean;
}

const gathered = new WeakMap<readonly CaseResult[], Map<Hash, Column>>();

function emptyColumn(): Column {
  return { outcomes: [], places: [], units: [], rates: [], costlyFailures: 0, hasLayers: false };
}

function columnOf(cases: readonly CaseResult[], variant: Hash): Column {
  const columns = gathered.get(cases) ?? gatherColumns(cases);
  gathered.set(cases, columns);
  return columns.get(variant) ?? emptyColumn();
}

function gatherColumns(cases: readonly CaseResult[]): Map<Hash, Column> {
  const columns = new Map<Hash, Column>();
  cases.forEach(({ byVariant, unit }, place) => {
    byVariant.forEach((outcome, variant) => {
      let column = columns.get(variant);
      if (!column) columns.set(variant, (column = emptyColumn()));
      column.outcomes.push(outcome);
      column.places.push(place);
      column.units.push(unit);
      column.rates.push(outcome.passed / outcome.scored);
      column.costlyFailures += outcome.costlyFailures;
      column.hasLayers ||= outcome.byLayer !== undefined;
    });
  });
  return columns;
}

/** One variant's scores on the cases where it has any: in full, or by one layer's criteria. */
export function scoresOf(
  cases: readonly CaseResult[],
  variant: Hash,
  layer?: Layer,
): readonly CaseScore[] {
  const { outcomes, hasLayers } = columnOf(cases, variant);
  if (!layer || (layer === "answer" && !hasLayers)) return outcomes;
  return outcomes
    .map((outcome) => (outcome.byLayer ?? { answer: outcome })[layer])
    .filter((score) => score !== undefined)
    .filter(({ scored }) => scored > 0);
}

export function countCostlyFailures(cases: readonly CaseResult[], variant: Hash): number {
  return columnOf(cases, variant).costlyFailures;
}

/** On each case that both have a score on, by how much the first variant is ahead. */
export function differencesOf(
  cases: readonly CaseResult[],
  first: Hash,
  second: Hash,
): { units: string[]; margins: number[] } {
  const [one, other] = [columnOf(cases, first), columnOf(cases, second)];
  const [units, margins]: [string[], number[]] = [[], []];
  let theirs = 0;
  one.places.forEach((place, own) => {
    while ((other.places[theirs] ?? Infinity) < place) theirs++;
    if (other.places[theirs] !== place) return;
    units.push(one.units[own] ?? "");
    margins.push((one.rates[own] ?? 0) - (other.rates[theirs] ?? 0));
  });
  return { units, margins };
}
