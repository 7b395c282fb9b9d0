import { expect, it } from "vitest";
import { ranksOf } from "../../../core/results/scores/leaderboard.ts";

/** Each variant passes its first so many of 40 cases. */
function ranks(passes: number[], casesInUnit = 1) {
  const names = passes.map((_, at) => `variant-${at}`);
  const unitOf = (id: number) => `${Math.floor(id / casesInUnit)}`;
  const cases = Array.from({ length: 40 }, (_, id) => ({
    case: `${id}`,
    unit: unitOf(id),
    environment: "main",
    isHeldBack: false,
    byVariant: new Map(
      names.map((name, at) => [
        name,
        { unit: unitOf(id), passed: Number(id < passes[at]!), scored: 1, costlyFailures: 0 },
      ]),
    ),
  }));
  return [...ranksOf(names, cases).values()];
}

it("ties five wins to none and separates six, as the exact sign test does", () => {
  expect(ranks([25, 20])).toEqual([1, 1]);
  expect(ranks([26, 20])).toEqual([1, 2]);
});

it("does not let a chain of close neighbours tie the best with the worst", () => {
  expect(ranks([30, 26, 22, 18, 14])).toEqual([1, 1, 3, 3, 5]);
});

it("counts a win on an original and its twin once", () => {
  expect(ranks([26, 20], 2)).toEqual([1, 1]);
});
