import type { ResultRow } from "../../../schemas/export.ts";
import { Verdict } from "../../../schemas/grade.ts";
import type { Report } from "../../../schemas/report.ts";
import { allCases, type VerifiedDataset } from "../../dataset/loading/dataset.ts";
import { gradeCases } from "../../grading/grades/grade-cases.ts";
import { heldBackIds } from "../scores/held-back.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";

/** Every counted run, with one output in memory at a time. */
export async function* resultRows(
  workspace: Workspace,
  dataset: VerifiedDataset,
  { variants }: Report,
): AsyncGenerator<ResultRow> {
  const store = await workspace.store();
  const heldBack = new Map<string, number>();
  const cases = allCases(dataset);
  const hidden = heldBackIds(dataset.plan, cases);
  for await (const { placed, runs } of gradeCases(workspace, dataset, cases, {
    runsModules: true,
  })) {
    if (hidden.has(placed.caseId)) {
      for (const { variantHash, verdict } of runs) {
        const key = `${variantHash} ${verdict}`;
        heldBack.set(key, (heldBack.get(key) ?? 0) + 1);
      }
      continue;
    }
    const place = { environment: placed.environment, case: placed.caseId };
    for (const { name: variant, family, hash } of variants) {
      const own = runs.filter(({ variantHash }) => variantHash === hash);
      for (const { serial, id, round, outcome, costUsd, seconds, grades, verdict } of own) {
        const output = (await store.outputs([serial])).get(serial) ?? "";
        const run = { id, ...place, round, outcome, costUsd, seconds, grades, output };
        yield { variant, family, verdict, heldBack: false, run };
      }
    }
  }
  // Last, and by verdict, so that not even a row's place tells which case it belongs to.
  for (const { name: variant, family, hash } of variants) {
    for (const verdict of Verdict.options) {
      const count = heldBack.get(`${hash} ${verdict}`) ?? 0;
      for (let row = 0; row < count; row++) yield { variant, family, verdict, heldBack: true };
    }
  }
}
