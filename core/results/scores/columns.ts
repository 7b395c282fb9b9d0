// A report goes through each variant's scores many times. Taken from the cases one by one, they lie
// far apart in memory, so they are gathered once for each list of cases.
import type { Layer } from "../../../schemas/criteria/common.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { oncePer } from "../../base/values.ts";
import { blocksOf, joinStrips } from "./blocks.ts";
import type { CaseResult } from "./case-result.ts";
import { numberUnits, type UnitNumbers } from "./interval.ts";
import type { Scores } from "./rates.ts";
import { difference } from "./vectors.ts";

/** A variant's scores, with the place of each one's case in the list. */
interface Column extends Scores {
  places: Int32Array;
  costlyFailures: number;
}

interface Sheet {
  columnOf: (variant: Hash) => Column;
  hasLayers: boolean;
}

const sheets = new WeakMap<readonly CaseResult[], (layer: Layer | undefined) => Sheet>();

function columnOf(cases: readonly CaseResult[], variant: Hash, layer?: Layer): Column {
  const sheetOf = sheets.get(cases) ?? oncePer((only?: Layer) => gatherSheet(cases, only));
  sheets.set(cases, sheetOf);
  const whole = sheetOf(undefined);
  return (layer === "answer" && !whole.hasLayers ? whole : sheetOf(layer)).columnOf(variant);
}

function gatherSheet(cases: readonly CaseResult[], layer: Layer | undefined): Sheet {
  const blocks = blocksOf(cases, layer);
  const hasTwins = cases.some((one) => one.unit !== one.case);
  const units = hasTwins ? numberUnits(cases.map(({ unit }) => unit)) : undefined;
  const finish = (variant: Hash): Column => {
    const column = joinStrips(blocks.flatMap(({ strips }) => strips.get(variant) ?? []));
    return { ...column, units: units && column.places.map((place) => units[place] ?? 0) };
  };
  return { columnOf: oncePer(finish), hasLayers: blocks.some(({ hasLayers }) => hasLayers) };
}

/** One variant's scores on the cases where it has any: in full, or by one layer's criteria. */
export function scoresOf(cases: readonly CaseResult[], variant: Hash, layer?: Layer): Scores {
  return columnOf(cases, variant, layer);
}

export function countCostlyFailures(cases: readonly CaseResult[], variant: Hash): number {
  return columnOf(cases, variant).costlyFailures;
}

/** On each case that both have a score on, by how much the first variant is ahead. */
export function differencesOf(
  cases: readonly CaseResult[],
  first: Hash,
  second: Hash,
): { units: UnitNumbers; margins: Float64Array } {
  const [one, other] = [columnOf(cases, first), columnOf(cases, second)];
  if (one.places.length === cases.length && other.places.length === cases.length)
    return { units: one.units, margins: difference(one.rates, other.rates) };
  const [units, margins] = [one.units?.slice(), one.rates.slice()];
  const length = subtractShared(margins, units, one.places, other);
  return { units: units?.subarray(0, length), margins: margins.subarray(0, length) };
}

/** Leaves the cases that `other` has too at the start of `rates` and `units`, and counts them. */
function subtractShared(
  rates: Float64Array,
  units: UnitNumbers,
  places: Int32Array,
  other: Column,
): number {
  let length = 0;
  for (let own = 0, theirs = 0; own < places.length && theirs < other.places.length;) {
    const gap = (places[own] ?? 0) - (other.places[theirs] ?? 0);
    if (gap === 0) {
      if (units) units[length] = units[own] ?? 0;
      rates[length++] = (rates[own] ?? 0) - (other.rates[theirs] ?? 0);
    }
    if (gap <= 0) own++;
    if (gap >= 0) theirs++;
  }
  return length;
}

/** For each case, the mean pass rate of the variants that have a score on it, or else null. */
export function meanRatesOf(
  cases: readonly CaseResult[],
  variants: readonly Hash[],
): (number | null)[] {
  const [totals, counts] = [new Float64Array(cases.length), new Int32Array(cases.length)];
  for (const variant of variants) addRates(totals, counts, columnOf(cases, variant));
  return cases.map((_, at) => (counts[at] ? (totals[at] ?? 0) / counts[at] : null));
}

function addRates(totals: Float64Array, counts: Int32Array, { places, rates }: Column): void {
  for (let at = 0; at < places.length; at++) {
    const place = places[at] ?? 0;
    totals[place] = (totals[place] ?? 0) + (rates[at] ?? 0);
    counts[place] = (counts[place] ?? 0) + 1;
  }
}
