import { expect, test } from "vitest";
import { stringify } from "yaml";
import { sanityReport } from "../../../core/audit/sanity/check-sanity.ts";
import { prepareReview } from "../../../core/pipeline/checkpoints/review.ts";
import { showReview } from "../../../cli/views/review.ts";
import { showSanity } from "../../../cli/views/sanity.ts";
import { briefedDataset, jsonLines } from "../drafting/briefed-dataset.ts";

const EVENTS = Array.from({ length: 300 }, (_, at) => ({
  id: `e-${at}`,
  time: "2024-03-01T10:00:00Z",
  user: at === 200 || at === 206 ? "u99" : `u${at % 9}`,
  ip: at === 206 ? "203.0.113.9" : "10.0.0.1",
}));
const ORIGIN = { check: "fact", values: ["203.0.113.9"], stated: true };
const CITED = { check: "citations", required: ["e-206"] };

async function labWith(cases: Record<string, object[]>, more: object = {}) {
  const lab = await briefedDataset({});
  await lab.writeInLab("evidence/events.ndjson", jsonLines(EVENTS));
  await lab.environment(more);
  const verdict = { check: "exact", field: "verdict", expected: "malicious" };
  const written = Object.entries(cases).map(([id, criteria]) => ({
    id,
    task: { input: `Triage event e-200 (${id}).` },
    truth: { criteria: [verdict, ...criteria] },
  }));
  await lab.writeInLab("cases/all.jsonl", jsonLines(written));
  await lab.pass({ kind: "plan" });
  async function found() {
    const { met, environments } = await sanityReport(lab.workspace, "soc");
    const { weaknesses, warnings = [] } = environments[0]!;
    const rows = [...weaknesses, ...warnings].map((it) => `${it.case} ${it.check}: ${it.reason}`);
    return { met, rows };
  }
  return { ...lab, found };
}

test("each lazy agent that passes a case is a warning, with the option that the case lacks", async () => {
  const bounded = { ...CITED, maxIrrelevant: 3 };
  const lab = await labWith({
    pasted: [ORIGIN],
    cited: [CITED],
    shallow: [{ ...ORIGIN, values: ["u99"], maxLength: 2000 }],
    sound: [{ ...ORIGIN, maxLength: 2000 }, bounded],
  });
  expect(await lab.found()).toEqual({
    met: true,
    rows: [
      /^pasted dumped-table: .*give the `fact` a `maxLength`, or add `citations`/,
      /^cited dumped-table: .*add a `fact`.*give `citations` a `maxIrrelevant`/,
      /^cited cited-everything: .*give `citations` a `maxIrrelevant`/,
      /^shallow alert-row-only: .*`values` that this row does not hold\.$/,
    ].map((row) => expect.stringMatching(row)),
  });

  await lab.audit();
  const review = await prepareReview(lab.workspace, await lab.look(), {
    kind: "certificate",
    environment: "lab",
    waive: ["audit"],
    reason: "No runs.",
  });
  expect(showReview(review)).toMatch(
    /WARNING.*\n +2 cases \(dumped-table\).*\n +Cases: pasted, cited\n/,
  );
});

test("cases that get the same advice are printed together", async () => {
  const lab = await labWith({ a: [ORIGIN], b: [ORIGIN], c: [ORIGIN], d: [ORIGIN] });
  const report = await sanityReport(lab.workspace, "soc");
  expect(report.environments[0]!.warnings).toHaveLength(4);
  expect(showSanity(report)).toMatch(
    /and 1 warning in 4 cases\n.*\n +4 cases \(dumped-table\).*\n +Cases: a, b, c, … and 1 more\n/,
  );
  expect(showSanity(report, true)).toContain("Cases: a, b, c, d\n");
});

test(
  "ids are listed past the limit of rows, and a plan can refuse that",
  { tags: ["long"] },
  async () => {
    const lab = await labWith({ cited: [CITED] }, { queryLimits: { rows: 100 } });
    const plan = { goal: "Triage.", environments: ["lab"], gates: { looseChecks: "refuse" } };
    await lab.write("datasets/soc/plan.yaml", stringify(plan));
    await lab.pass({ kind: "plan" });
    expect(await lab.found()).toEqual({
      met: false,
      rows: [expect.stringMatching(/^cited cited-everything/)],
    });
  },
);

test("in a table with no `id`, the alert's row is found by the field that is cited", async () => {
  const cited = { ...CITED, required: [["e-200", "e-206"]], maxIrrelevant: 0 };
  const tables = { events: { files: ["evidence/**"] } };
  const lab = await labWith({ shallow: [cited] }, { tables, queryLimits: { rows: 20 } });
  expect((await lab.found()).rows).toEqual([expect.stringMatching(/^shallow alert-row-only/)]);
});
