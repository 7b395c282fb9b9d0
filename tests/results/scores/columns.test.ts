import { expect, test } from "vitest";
import type { CaseResult } from "../../../core/results/scores/case-result.ts";
import { differencesOf, scoresOf } from "../../../core/results/scores/columns.ts";

function result(id: number, passed = id % 3): CaseResult {
  const byVariant = new Map([["all", { passed, scored: 2, costlyFailures: 0 }]]);
  if (id % 2 === 0) byVariant.set("even", { passed: 2, scored: 2, costlyFailures: 0 });
  const names = { case: `${id}`, unit: `${id}`, environment: "main" };
  return { ...names, isHeldBack: false, isSaturated: false, byVariant };
}

test("scores follow a case that is corrected, dropped or added, however many others stay", () => {
  const cases = Array.from({ length: 1500 }, (_, id) => result(id));
  const edited = [
    cases.with(700, result(700, 2)),
    cases.slice(0, -1),
    cases.slice(512),
    cases.toSpliced(3, 1),
    [...cases, result(1500)],
  ];
  for (const list of edited.flatMap((one) => [[...cases], one])) {
    const rateOf = ({ byVariant }: CaseResult) => byVariant.get("all")!.passed / 2;
    expect([...scoresOf(list, "all").rates]).toEqual(list.map(rateOf));
    expect([...differencesOf(list, "even", "all").margins]).toEqual(
      list.filter(({ byVariant }) => byVariant.has("even")).map((one) => 1 - rateOf(one)),
    );
  }
});
