import fc from "fast-check";
import { expect, test } from "vitest";
import { groupBy, mean, sum } from "../../core/base/values.ts";
import { listDisputes } from "../../core/audit/disputes.ts";
import { VARIANT_COUNTS } from "../../core/results/browse/runs-behind.ts";
import { runsBehind, type VariantCount } from "../../core/results/charts.ts";
import { heatMapOf, listRuns, openListing, surveyDataset } from "../../core/results/reports.ts";
import type { RunFilter, RunRow } from "../../schemas/console/runs.ts";
import { checkpointsOf } from "../support/checkpoints.ts";
import { temporaryWorkspace } from "../support/workspace.ts";
import { EARLY_ENDINGS, storeRuns } from "./stored-runs.ts";

const dataset = "quiz";
const VARIANTS = ["alpha", "beta", "gamma"];
const REPLIES = ["A", "Answer: A", "B", "Answer: B", "Proof.\nAnswer: B", "X", "hm", ""];

const choice = { id: "pick", check: "choice", choices: ["A", "B"], abstain: "X", expected: "A" };
const proof = { id: "proof", check: "contains", expected: "Proof", layer: "evidence" };
const judged = {
  id: "sound",
  check: "judge",
  criterion: "It is sound.",
  onlyWithJudge: true,
  layer: "investigation",
};

const rounds = fc.array(fc.constantFrom(...REPLIES, ...EARLY_ENDINGS), { maxLength: 3 });
const anyCase = fc.record({
  type: fc.constantFrom("triage", "hunt", undefined),
  tier: fc.constantFrom(1, 2, undefined),
  defectClasses: fc.subarray(["hasty", "timid"]),
  costly: fc.constantFrom("It matters.", undefined),
  criteria: fc.constantFrom([choice], [choice, proof], [judged], [choice, proof, judged]),
  replies: fc.tuple(rounds, rounds, rounds),
});
const environment = fc.array(anyCase, { minLength: 2, maxLength: 5 });

const isPassed = (run: RunRow) => (run.layerVerdict ?? run.verdict) === "passed";
const rateOf = (runs: RunRow[]) =>
  mean(
    [...groupBy(runs, (run) => run.case).values()].map((own) =>
      mean(own.map(isPassed).map(Number)),
    ),
  );

test.each([
  ["a judge that has read nothing", "judge: unread", ["skipped"]],
  ["no judge", "", ["unsettled", "unjudged"]],
])("every linked count equals the length of its list, with %s", async (_, judge, impossible) => {
  const place = await temporaryWorkspace();
  const { workspace, write } = place;
  // The judge is never called, so its criterion leaves runs without a verdict.
  const model =
    "{ provider: openai-compatible, baseUrl: 'http://judge.invalid', id: m, family: f }";
  await write("groundseal.yaml", `models:\n  unread: ${model}\n`);
  await write("judges/unread.yaml", "models: [unread]\ntemperature: 0\n");
  await write(
    "datasets/quiz/plan.yaml",
    `goal: g\nenvironments: [north, south]\ncouncil: none\nrounds: 2\n${judge}
defectClasses: { hasty: Hasty., timid: Timid. }\nheldBack: { share: 0.25, seed: 1 }\n`,
  );
  const met = new Set<string>();
  let trial = 0;

  async function holds(environments: Record<string, any[]>) {
    trial += 1;
    const all = Object.entries(environments).flatMap(([home, cases]) =>
      cases.map((one, at) => ({ ...one, home, id: `${home}-${trial}-${at}` })),
    );
    for (const [home, cases] of groupBy(all, (one) => one.home)) {
      const lines = cases.map(({ home, criteria, replies, ...rest }) =>
        JSON.stringify({ ...rest, task: { input: rest.id }, truth: { criteria } }),
      );
      await write(`datasets/quiz/${home}/cases/all.jsonl`, lines.join("\n"));
    }
    if (trial === 1) await checkpointsOf(place).pass({ kind: "plan" });
    const repliesOf = (at: number) =>
      Object.fromEntries(all.map((one) => [one.id, one.replies[at]]));
    await storeRuns(
      workspace,
      dataset,
      Object.fromEntries(VARIANTS.map((name, at) => [name, repliesOf(at)])),
    );

    const survey = await surveyDataset(workspace, dataset);
    const { report, heldBack } = survey;
    const listing = await openListing(workspace, survey);
    const list = (filter: RunFilter) =>
      listRuns(workspace, listing, { ...filter, offset: 0, limit: 200 });

    /** What is listed, and what the held-back cases give when each is asked for by its id. */
    async function opened(filter: RunFilter) {
      const { items, total, heldBack: unlisted } = await list(filter);
      expect(items).toHaveLength(total);
      if (filter.case || filter.reason) return items;
      expect(items.filter((run) => heldBack.has(run.case))).toEqual([]);
      const hidden: RunRow[] = [];
      for (const id of heldBack) hidden.push(...(await list({ ...filter, case: id })).items);
      expect(hidden).toHaveLength(unlisted.total);
      if (hidden.length > 0) met.add("held back");
      return [...items, ...hidden];
    }
    async function opens(kind: string, filter: RunFilter, count = 0) {
      const runs = await opened(filter);
      expect(runs, JSON.stringify(filter)).toHaveLength(count);
      if (count > 0) met.add(kind);
      return runs;
    }

    await opens("runs", runsBehind.count("runs"), sum(report.variants.map(({ runs }) => runs)));
    for (const variant of report.variants) {
      for (const field of Object.keys(VARIANT_COUNTS) as VariantCount[])
        await opens(field, runsBehind.count(field, variant.name), variant[field]);
      for (const { reason, runs } of variant.refusals ?? [])
        await opens("reason", runsBehind.reason("refused", variant.name, reason), runs);
      for (const { reason, runs } of variant.breakdowns ?? [])
        await opens("reason", runsBehind.reason("brokeDown", variant.name, reason), runs);
    }
    for (const { case: id, variant, failures } of report.costlyFailures)
      await opens("costly", runsBehind.costly(id, variant), failures);
    const { cases, rowOf } = heatMapOf(survey);
    for (const row of cases.map(rowOf)) {
      for (const [at, { passed, scored }] of row.scores.entries()) {
        const runs = await opens(
          "cell",
          runsBehind.score(row.case, report.variants[at]!.name),
          scored,
        );
        expect(runs.filter(isPassed)).toHaveLength(passed);
      }
    }
    for (const split of report.splits) {
      for (const { name, cases, passRate } of split.variants) {
        const runs = await opened(runsBehind.split(split, name));
        expect(new Set(runs.map((run) => run.case)).size).toBe(cases);
        if (passRate !== null) expect(rateOf(runs)).toBeCloseTo(passRate, 10);
        if (runs.some((run) => isPassed(run) && run.verdict === "failed")) met.add("layer");
      }
    }
    const audit = await listDisputes(workspace, dataset, { all: true });
    for (const { name, runs } of audit.environments)
      await opens("audit", runsBehind.audit(name), runs);
    for (const { case: id, answers } of audit.disputes) {
      for (const group of answers) {
        await opens("answer", runsBehind.answer(id, group), group.runs);
        for (const [at, variant] of group.variants.entries())
          await opens("answer", runsBehind.answer(id, group, variant), group.rounds?.[at] ?? 1);
      }
    }
  }

  const datasets = fc.record({ north: environment, south: environment });
  await fc.assert(fc.asyncProperty(datasets, holds), { numRuns: 6, seed: 3, endOnFailure: true });
  const kinds = ["held back", "reason", "costly", "cell", "layer", "audit", "answer"];
  const unmet = [...kinds, ...Object.keys(VARIANT_COUNTS)].filter((kind) => !met.has(kind));
  expect(unmet, "A kind of count that was always 0 went untested.").toEqual(impossible);
});
