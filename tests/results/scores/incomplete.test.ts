import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { showComparison } from "../../../cli/views/comparison.ts";
import { showReport } from "../../../cli/views/report.ts";
import { compare } from "../../../core/results/comparing/compare.ts";
import { scoreOf } from "../../../core/results/exporting/elasticsearch/export-scores.ts";
import { exportResults } from "../../../core/results/exporting/export-results.ts";
import { possibleRateOf, type CaseResult } from "../../../core/results/scores/case-result.ts";
import { findingOf } from "../../../core/results/scores/finding.ts";
import { report } from "../../../core/results/scores/score.ts";
import { leaderboard } from "../../../core/results/scores/leaderboard.ts";
import { emptyTally } from "../../../core/results/scores/tally.ts";
import { Report } from "../../../schemas/report.ts";
import { exactCase, PROVISIONAL, quiz } from "../../grading/graded-dataset.ts";

/** One character for each case: 1 passes, 0 fails, ! is a harness fault, and - has no run. */
function runsOf(variant: string, marks: string) {
  return marks.split("").flatMap((mark, at) => {
    const outcome = mark === "!" ? ("harness-fault" as const) : undefined;
    const output = mark === "1" ? "red" : "blue";
    return mark === "-" ? [] : { variant, case: `c${at}`, output, outcome };
  });
}

test("no winner is named, anywhere, until no incomplete variant could lead", async () => {
  const cases = Array.from({ length: 20 }, (_, at) => exactCase(`c${at}`, "red"));
  const { workspace, addRuns } = await quiz(cases);
  await addRuns([
    ...runsOf("whole", "00000001111111111111"),
    ...runsOf("early", "1111111!------------"),
    ...runsOf("weak", "0000000000000000000-"),
  ]);
  const open = Report.parse(await report(workspace, "quiz", PROVISIONAL));
  expect(open.variants).toMatchObject([
    { name: "whole", rank: 1 },
    { name: "early", rank: null, possibleRate: [7 / 20, 1], couldLead: true },
    { name: "weak", rank: null, possibleRate: [0, 1 / 20], couldLead: false },
  ]);
  const finding =
    "No winner can be named yet. early lacks 13 runs, and could still come first. No complete variant passes more than 65.0%.";
  const shown = showReport(open);
  expect(shown).toContain(finding);
  expect(shown).toContain("The plan calls for 1 round of each, but 14 runs are missing.");
  expect(shown).toContain("harness fault count for nobody: 1 of early.");
  expect(shown).not.toContain("at least 1 round");

  const exported = await exportResults(workspace, "quiz", { ...PROVISIONAL, format: "markdown" });
  expect(exported.cautions[0]).toContain("early is incomplete");
  const markdown = await text(exported.text);
  expect(markdown).toContain("No winner can be named yet.");
  expect(markdown).toContain("<code>early</code> | incomplete");

  // It won all seven cases that both have, and may yet lose the other thirteen.
  const early = await compare(workspace, "quiz", "whole", "early", PROVISIONAL);
  expect(early).toMatchObject({ better: 7, worse: 0, verdict: "inconclusive", lead: null });
  expect(showComparison(early)).toContain("the runs that are missing could decide");
  expect(showComparison(early)).not.toContain("100.0%");

  await addRuns(runsOf("early", "-------0000000000000"));
  expect(findingOf(await report(workspace, "quiz", PROVISIONAL))).toMatch(
    /^whole passes 65.0% .* 1 incomplete variant can no longer catch up\.$/,
  );
});

test("a run that awaits its verdict may go either way, and a skipped one neither", () => {
  const unscored = (verdict: string) => [{ variantHash: "v", verdict }];
  const cases = [
    { byVariant: new Map([["v", { passed: 1, scored: 1 }]]), unscored: unscored("unsettled") },
    { byVariant: new Map(), unscored: unscored("skipped") },
    { byVariant: new Map([["v", { passed: 0, scored: 1 }]]) },
  ] as CaseResult[];
  expect(possibleRateOf(cases, "v", 1)).toEqual([0.25, 0.5]);
});

test("a verdict that the judge has not given lowers no mean in Elasticsearch", () => {
  expect(scoreOf({ outcome: "unsettled" }).score).toBe(0);
  expect(scoreOf({ outcome: "unsettled", unjudged: true }).score).toBeNull();
});

test("a service's cost is unknown, even where its runs were stored with a cost of 0", () => {
  const tally = { ...emptyTally(), cost: { known: 0, runs: 2, unknownRuns: 0 } };
  const sheet = { cases: [], rounds: 1, waived: new Set<string>(), volume: undefined };
  const costOf = (kind: "http" | "command") =>
    leaderboard([{ hash: "v", name: "v", family: "f", kind }], {
      ...sheet,
      tallies: new Map([["v", tally]]),
    })[0]?.cost;
  expect(costOf("http")).toMatchObject({ perRun: null, unknownRuns: 2 });
  expect(costOf("command")).toMatchObject({ perRun: 0 });
});
