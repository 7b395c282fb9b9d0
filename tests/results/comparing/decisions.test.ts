import { expect, test } from "vitest";
import { contrast } from "../../../core/results/comparing/contrast.ts";
import { decideGate } from "../../../core/results/comparing/gate.ts";
import type { Outcomes, ScoredCase } from "../../../core/results/comparing/outcomes.ts";
import { pairedInterval } from "../../../core/results/scores/interval.ts";
import { ratesOf } from "../../../core/results/scores/rates.ts";
import { asScores } from "../scores/as-scores.ts";

/** One digit for each case: how many of its rounds passed. */
function variant(
  passes: string,
  { rounds = 1, missing = 0 } = {},
  more: (at: number) => Partial<ScoredCase> = () => ({}),
): Outcomes {
  const cases = passes.split("").map((digit, at) => ({
    case: `c${at}`,
    unit: `c${at}`,
    environment: "main",
    isHeldBack: false,
    passed: parseInt(digit, 16),
    scored: rounds,
    costlyFailures: 0,
    ...more(at),
  }));
  const counts = { runs: cases.length * rounds, unsettled: 0, unparsed: 0, faults: 0, missing };
  return {
    side: {
      name: "agent",
      family: "f",
      hash: "0".repeat(64),
      complete: missing === 0,
      ...counts,
      ...ratesOf(asScores(cases)),
    },
    byCase: new Map(cases.map((one) => [one.case, one])),
  };
}
const passing = (count: number, of = 40) => "1".repeat(count).padEnd(of, "0");
const STRICT = { margin: 0, floors: [] };

test("agreement on 20 cases leaves a doubt between the exact one-sided and two-sided bounds for 0 of 20", () => {
  const { interval, verdict } = contrast(variant(passing(9, 20)), variant(passing(9, 20)));
  expect(verdict).toBe("inconclusive");
  expect(interval[1]).toBeGreaterThan(1 - 0.05 ** (1 / 20));
  expect(interval[1]).toBeLessThan(1 - 0.025 ** (1 / 20));
  expect(interval[0]).toBe(-interval[1]);
});

test("like the exact sign test, it takes six unopposed wins to be better", () => {
  const verdictAt = (wins: number) =>
    contrast(variant(passing(0, 20)), variant(passing(wins, 20))).verdict;
  expect([verdictAt(5), verdictAt(6)]).toEqual(["inconclusive", "better"]);
});

test.each([
  [0.02, 0],
  [0.1, 0],
  [0.15, 0.02],
  [0.3, 0.3],
  [0.5, 0.1],
  [0.9, 0.05],
])(
  "at 20 cases that are won %d and lost %d of the time, the interval covers 95 times in 100",
  (win, lose) => {
    const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
    let coverage = 0;
    for (let won = 0; won <= 20; won++) {
      for (let lost = 0; won + lost <= 20; lost++) {
        const tied = 20 - won - lost;
        const [low, high] = pairedInterval(
          Array.from({ length: 20 }, (_, at) => ({
            unit: `${at}`,
            difference: at < won ? 1 : at < won + lost ? -1 : 0,
          })),
        );
        const ways = factorial(20) / factorial(won) / factorial(lost) / factorial(tied);
        if (low <= win - lose && win - lose <= high)
          coverage += ways * win ** won * lose ** lost * (1 - win - lose) ** tied;
      }
    }
    expect(coverage).toBeGreaterThan(0.95);
  },
);

test("twins add no certainty", () => {
  const twinned = (passes: string) =>
    variant(passes + passes, {}, (at) => ({ unit: `u${at % 20}` }));
  const { interval } = contrast(variant(passing(3, 20)), variant(passing(8, 20)));
  expect(contrast(twinned(passing(3, 20)), twinned(passing(8, 20))).interval).toEqual(
    interval.map((end) => expect.closeTo(end, 9)),
  );
});

test.each([
  ["an identical copy", passing(20), 0, "passed"],
  ["a clearly better variant that lost one case", `0${passing(38, 39)}`, 0, "passed"],
  ["a variant that traded a case", `0${passing(20, 39)}`, 0, "inconclusive"],
  ["the same trade within a margin", `0${passing(20, 39)}`, 0.15, "passed"],
  ["a clearly worse variant", passing(5), 0, "failed"],
])("the gate decides on %s", (_, passes, margin, outcome) => {
  expect(decideGate(variant(passes), variant(passing(20)), { margin, floors: [] }).outcome).toBe(
    outcome,
  );
});

test("a risen total does not hide an environment that fell", () => {
  const split = (at: number) => ({ environment: at < 8 ? "small" : "large" });
  const decision = decideGate(
    variant("0".repeat(8) + passing(40), {}, split),
    variant(passing(8, 48), {}, split),
    STRICT,
  );
  expect(decision.comparison).toMatchObject({ verdict: "better", hiddenRegressions: ["small"] });
  expect(decision.reasons).toMatchObject([
    { outcome: "failed", message: expect.stringContaining("in small") },
  ]);
});

test("every reason is given, and a held-back case is counted but never named", () => {
  const held = (costlyFailures: number) => (at: number) =>
    at === 0 ? { isHeldBack: true, costlyFailures } : {};
  const decision = decideGate(
    variant(`0${passing(38, 39)}`, { missing: 1 }, held(1)),
    variant(passing(5), {}, held(0)),
    {
      margin: 0,
      floors: [
        { k: 1, rate: 0.95 },
        { k: 1, rate: 0.96 },
        { k: 2, rate: 0.1 },
      ],
    },
  );
  expect(decision.reasons.map(({ check }) => check)).toEqual([
    "rounds",
    "costly",
    "floor",
    "floor",
  ]);
  expect(decision.comparison?.newCostlyFailures).toEqual({ count: 1, cases: [] });
  expect(decision.warnings.join()).toContain("only on the cases that are not held back");
  expect(JSON.stringify(decision)).not.toContain("c0");
});

test("nine perfect rounds pass the gate, but unattended work takes ten", () => {
  const terms = { margin: 0, floors: [{ k: 5, rate: 0.9 }] };
  expect(decideGate(variant("999", { rounds: 9 }), undefined, terms)).toMatchObject({
    passed: true,
    unattended: { ready: false },
  });
  expect(decideGate(variant("aaa", { rounds: 10 }), undefined, terms).unattended.ready).toBe(true);
});
