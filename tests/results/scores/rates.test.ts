import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as summing from "../../../core/results/scores/rates.ts";
import { asScores } from "./as-scores.ts";

type Cases = Parameters<typeof asScores>[0];
const ratesOf = (list: Cases) => summing.ratesOf(asScores(list));
const estimateOf = (list: Cases) => summing.estimateOf(asScores(list));

const cases = (scored: number, passes: number[]) => passes.map((passed) => ({ passed, scored }));
const singleRuns = (passed: number, all: number) =>
  cases(
    1,
    Array.from({ length: all }, (_, index) => Number(index < passed)),
  );
const near = (value: number, digits = 4) => expect.closeTo(value, digits);

describe("rates", () => {
  it("weigh every case the same, whatever its rounds", () => {
    const rates = ratesOf([
      { passed: 9, scored: 9 },
      { passed: 0, scored: 1 },
    ]);
    expect(rates).toMatchObject({ passRate: 0.5, standardError: 0.5 });
    expect(rates.passHatK).toEqual({ 1: 0.5 });
  });

  it("give pass^k and pass@k as counting the draws does", () => {
    // Of the 6 pairs from 4 runs, 3 passes fill 3 and touch 6; 1 pass fills 0 and touches 3.
    const { passHatK, passAtK } = ratesOf(cases(4, [3, 1]));
    expect(passHatK).toEqual({ 1: 0.5, 2: near(3 / 12), 3: near(1 / 8), 4: 0 });
    expect(passAtK).toEqual({ 1: 0.5, 2: near(9 / 12), 3: near(7 / 8), 4: 1 });
  });

  it("stay finite over a thousand rounds", () => {
    expect(ratesOf(cases(1000, [999])).passHatK[500]).toEqual(near(0.5));
  });

  it("claim nothing without a scored run", () => {
    expect(ratesOf([])).toEqual({
      passRate: null,
      interval: [0, 1],
      standardError: null,
      passHatK: {},
      passAtK: {},
    });
  });
});

describe("the interval", () => {
  it.each([
    [81, 263, 0.2535, 0.3682],
    [15, 148, 0.0598, 0.1644],
    [0, 20, 0, 0.2005],
    [1, 29, 0.0018, 0.1963],
  ])("for %i of %i is Newcombe's worked example", (passed, all, low, high) => {
    expect(ratesOf(singleRuns(passed, all)).interval).toEqual([near(low), near(high)]);
  });

  it("has width at 100%, and rounds that only repeat a result do not narrow it", () => {
    expect(ratesOf(singleRuns(20, 20)).interval).toEqual([near(0.7995), 1]);
    expect(ratesOf(cases(10, Array(20).fill(10))).interval).toEqual([near(0.7995), 1]);
    const repeated = singleRuns(7, 20).map(({ passed }) => ({ passed: passed * 10, scored: 10 }));
    expect(ratesOf(repeated).interval).toEqual(
      ratesOf(singleRuns(7, 20)).interval.map((end) => near(end)),
    );
  });

  it("always holds the pass rate, between 0 and 1", () => {
    const score = fc.tuple(fc.nat(6), fc.nat(6)).filter(([passed, failed]) => passed + failed > 0);
    const property = fc.property(fc.array(score, { minLength: 1 }), (pairs) => {
      const scores = pairs.map(([passed, failed]) => ({ passed, scored: passed + failed }));
      const {
        passRate,
        interval: [low, high],
      } = ratesOf(scores);
      return 0 <= low && low <= passRate! && passRate! <= high && high <= 1 && low < high;
    });
    fc.assert(property, { seed: 1 });
  });

  it("is no narrower for twins that repeat their originals", () => {
    const alone = singleRuns(7, 20);
    const paired = alone.flatMap((score, at) => Array(2).fill({ ...score, unit: `u${at}` }));
    expect(ratesOf(paired)).toMatchObject({
      interval: ratesOf(alone).interval.map((end) => near(end)),
      standardError: near(Math.sqrt((0.35 * 0.65) / 19)),
    });
  });

  const settings = [20, 100].flatMap((count) =>
    [0.02, 0.5, 0.8, 0.95].flatMap((rate) =>
      [0, 0.3, 0.7, 1]
        .map((bond) => ({ count, rate, bond, twins: 0 }))
        .concat([0.7, 1].map((bond) => ({ count, rate, bond, twins: 2 }))),
    ),
  );
  it.each(settings)(
    "covers a true rate of $rate over $count cases whose rounds repeat with chance $bond, with $twins twins to every other original",
    ({ count, rate, bond, twins }) => {
      let state = 1;
      const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
      const playCase = (unit: string, usual: boolean) => {
        let passed = 0;
        for (let round = 0; round < 5; round++)
          passed += Number(random() < bond ? usual : random() < rate);
        return { unit, passed, scored: 5 };
      };
      const playDataset = () => {
        const scores = [];
        for (let unit = 0; scores.length < count; unit++) {
          const usual = random() < rate;
          for (let copy = 0; copy <= (unit % 2) * twins; copy++)
            scores.push(playCase(`${unit}`, usual));
        }
        return scores;
      };
      const covered = Array.from({ length: 1000 }, () => estimateOf(playDataset()).interval).filter(
        ([low, high]) => low <= rate && rate <= high,
      );
      expect(covered.length).toBeGreaterThanOrEqual(930);
    },
  );
});
