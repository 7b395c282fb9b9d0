import type { Layer } from "../../../schemas/criteria/common.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { inBatches, sum } from "../../base/values.ts";
import type { CaseResult } from "./case-result.ts";

const CASES_A_BLOCK = 256;

/** One variant's scores in a block. It has room for every case, and `length` places are filled. */
export interface Strip {
  length: number;
  costlyFailures: number;
  /** In the whole list. */
  places: Int32Array;
  passed: Float64Array;
  scored: Float64Array;
  rates: Float64Array;
}

/** The scores on some cases that follow each other. */
export interface Block {
  cases: readonly CaseResult[];
  start: number;
  layer: Layer | undefined;
  strips: ReadonlyMap<Hash, Strip>;
  hasLayers: boolean;
}

/** By its first case. A decision leaves the other cases' results the same objects, and so most blocks. */
const lastBlocks = new WeakMap<CaseResult, Block>();

export function blocksOf(all: readonly CaseResult[], layer: Layer | undefined): Block[] {
  return [...inBatches(all, CASES_A_BLOCK)].map((cases, at) => {
    const [start, first] = [at * CASES_A_BLOCK, cases[0]];
    const last = first && lastBlocks.get(first);
    const isSame =
      last?.start === start &&
      last.layer === layer &&
      last.cases.length === cases.length &&
      last.cases.every((one, place) => one === cases[place]);
    if (isSame) return last;
    const block = gatherBlock(cases, start, layer);
    if (first && layer === undefined) lastBlocks.set(first, block);
    return block;
  });
}

function emptyStrip(room: number): Strip {
  return {
    length: 0,
    costlyFailures: 0,
    places: new Int32Array(room),
    passed: new Float64Array(room),
    scored: new Float64Array(room),
    rates: new Float64Array(room),
  };
}

function gatherBlock(cases: readonly CaseResult[], start: number, layer: Layer | undefined): Block {
  const strips = new Map<Hash, Strip>();
  let hasLayers = false;
  cases.forEach(({ byVariant }, place) => {
    byVariant.forEach((outcome, variant) => {
      hasLayers ||= outcome.byLayer !== undefined;
      const score = layer ? (outcome.byLayer ?? { answer: outcome })[layer] : outcome;
      if (!score || score.scored === 0) return;
      let strip = strips.get(variant);
      if (!strip) strips.set(variant, (strip = emptyStrip(cases.length)));
      const at = strip.length++;
      strip.places[at] = start + place;
      strip.passed[at] = score.passed;
      strip.scored[at] = score.scored;
      strip.rates[at] = score.passed / score.scored;
      strip.costlyFailures += outcome.costlyFailures;
    });
  });
  return { cases, start, layer, strips, hasLayers };
}

export function joinStrips(strips: readonly Strip[]): Strip {
  const whole = emptyStrip(sum(strips.map(({ length }) => length)));
  for (const strip of strips) {
    for (const list of ["places", "passed", "scored", "rates"] as const)
      whole[list].set(strip[list].subarray(0, strip.length), whole.length);
    whole.length += strip.length;
    whole.costlyFailures += strip.costlyFailures;
  }
  return whole;
}
