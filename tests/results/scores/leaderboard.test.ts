import { expect, it } from "vitest";
import { leaderboard } from "../../../core/results/scores/leaderboard.ts";
import { importedVariant } from "../../../core/running/runs/identity.ts";

it("gives the rate with and without the cases whose disputes were waived", () => {
  const variant = importedVariant("alpha", "first");
  const cases = Object.entries({ sound: 1, disputed: 0 }).map(([id, passed]) => ({
    case: id,
    unit: id,
    environment: "main",
    isHeldBack: false,
    byVariant: new Map([[variant.hash, { unit: id, passed, scored: 1, costlyFailures: 0 }]]),
  }));
  const sheet = { cases, tallies: new Map(), rounds: 1, volume: undefined };
  expect(leaderboard([variant], { ...sheet, waived: new Set(["disputed"]) })).toMatchObject([
    { passRate: 0.5, withoutWaived: { passRate: 1 } },
  ]);
});
