import { expect, it } from "vitest";
import { showReport } from "../../../cli/views/report.ts";
import { report } from "../../../core/results/scores/score.ts";
import { Report } from "../../../schemas/report.ts";
import { exactCase, PROVISIONAL, quiz } from "../../grading/graded-dataset.ts";

const near = (value: number) => expect.closeTo(value, 6);
const namesHost = { id: "host", check: "contains", expected: "ws1", layer: "evidence" };

it("splits the cases, and lists costly failures before the leaderboard", async () => {
  const criteria = [
    { check: "contains", expected: "red", costly: "Dismissed an intrusion." },
    namesHost,
  ];
  const { workspace, addRuns } = await quiz([
    { ...exactCase("a", "red"), type: "triage", tier: 10, truth: { criteria } },
    { ...exactCase("b", "red"), type: "hunt", tier: 2 },
  ]);
  await addRuns([
    { variant: "terse", case: "a", output: "red" },
    { variant: "wrong", case: "a", output: "blue on ws1" },
    ...["terse", "wrong"].map((variant) => ({ variant, case: "b", output: "red" })),
  ]);
  const result = Report.parse(await report(workspace, "quiz", PROVISIONAL));
  expect(result).toMatchObject({
    variants: [
      { name: "terse", passRate: 0.5, answerOnlyRate: 1, costlyFailures: 0 },
      { name: "wrong", passRate: 0.5, answerOnlyRate: 0.5, costlyFailures: 1 },
    ],
    costlyFailures: [{ case: "a", variant: "wrong", reasons: ["Dismissed an intrusion."] }],
    saturated: { count: 1, cases: ["b"] },
  });
  expect(
    result.splits.map(({ by, value, variants }) => [
      by,
      value,
      ...variants.map((it) => it.passRate),
    ]),
  ).toEqual([
    ["environment", "main", 0.5, 0.5],
    ["type", "hunt", 1, 1],
    ["type", "triage", 0, 0],
    ["tier", "2", 1, 1],
    ["tier", "10", 0, 0],
    ["layer", "answer", 1, 0.5],
    ["layer", "evidence", 0, 1],
  ]);
  expect(showReport(result, { splits: true })).toMatch(
    /wrong on a, 1 of 1 run: Dismissed[^]*Rank[^]*Answer only[^]*triage +terse/,
  );
  expect(showReport(result)).not.toContain("triage");
});

it("counts held-back cases, their disputes and their costly failures, and names none", async () => {
  const { workspace, addRuns } = await quiz(
    [
      { ...exactCase("secret-hard", "red"), costly: "A secret reason." },
      exactCase("secret-easy", "red"),
    ],
    { heldBack: ["secret-hard", "secret-easy", "mistyped"] },
  );
  await addRuns(
    ["alpha", "beta"].flatMap((variant) => [
      { variant, case: "secret-hard", output: "blue" },
      { variant, case: "secret-easy", output: "red" },
    ]),
  );
  const result = await report(workspace, "quiz", PROVISIONAL);
  expect(result).toMatchObject({
    heldBack: { cases: 2, disputes: 1, costlyFailures: 2, unknownIds: ["mistyped"] },
    saturated: { count: 1 },
    variants: Array(2).fill({ passRate: 0.5, costlyFailures: 1 }),
  });
  const text = showReport(result, { splits: true });
  expect(text).toMatch(/2 COSTLY FAILURES[^]*mistyped[^]*1 open dispute/);
  expect(text + JSON.stringify(result)).not.toMatch(/secret|blue/);
});

it("projects cost and time, leaves unknown cost unknown, and keeps judge and faults apart", async () => {
  const { workspace, addRuns } = await quiz([exactCase("a", "red"), exactCase("b", "red")]);
  await addRuns([
    { variant: "cheap", case: "a", output: "", outcome: "harness-fault", costUsd: 7 },
    { variant: "cheap", case: "a", output: "red", costUsd: 0.1, seconds: 2 },
    { variant: "cheap", case: "b", output: "no", costUsd: 0.3, seconds: 4 },
    { variant: "dear", case: "a", output: "no", costUsd: 1 },
    { variant: "dear", case: "b", output: "red", costUsd: 1 },
    { variant: "vague", case: "a", output: "red", costUsd: 0.01 },
    { variant: "vague", case: "b", output: "no" },
  ]);
  const store = await workspace.store();
  await store.charge({ dataset: "quiz", purpose: "judge", usd: 5 });
  await store.charge({ dataset: "quiz", purpose: "run", usd: 9 });
  const result = await report(workspace, "quiz", { ...PROVISIONAL, volume: 1000 });
  expect(result.variants).toMatchObject([
    {
      cost: { perRun: near(0.2), perPass: near(0.4) },
      time: { perRun: 3, perPass: 6 },
      projected: { usd: near(200), seconds: 3000 },
      goodValue: true,
    },
    { cost: { perRun: 1 }, goodValue: false },
    { cost: { perRun: null, unknownRuns: 1 }, projected: { usd: null }, goodValue: null },
  ]);
  expect(showReport(result)).toMatch(
    /\$200\.00 +50\.0 min +good value[^]*vague +unknown[^]*judge: \$5\.00[^]*cheap: \$7\.00/,
  );
});
