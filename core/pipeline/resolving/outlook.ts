import type { Flip } from "../../../schemas/flip.ts";
import type { Verdict } from "../../../schemas/grade.ts";
import type { Outlook } from "../../../schemas/resolving.ts";
import { allCases, type VerifiedDataset } from "../../dataset/loading/dataset.ts";
import { isPending, withVariantNames } from "../../grading/grades/flips.ts";
import { gradeCases, type GradedCase } from "../../grading/grades/grade-cases.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Proposal } from "./proposal.ts";
import { countedStore } from "../../running/runs/counted.ts";

/** What a proposal does to the results. It moves no baseline, and asks no judge. */
export async function outlookOf(workspace: Workspace, proposal: Proposal): Promise<Outlook> {
  const affected = new Set(proposal.affected);
  const graded = (dataset: VerifiedDataset): AsyncIterable<GradedCase> => {
    const cases = allCases(dataset).filter(({ caseId }) => affected.has(caseId));
    return gradeCases(workspace, dataset, cases, { runsModules: true });
  };

  const before = new Map<number, Verdict>();
  for await (const { runs } of graded(proposal.dataset)) {
    for (const run of runs) if (!isPending(run)) before.set(run.serial, run.verdict);
  }
  const flips: Flip[] = [];
  const waiting = { pending: 0, awaitingLabels: 0 };
  for await (const { placed, runs } of graded(proposal.after)) {
    for (const run of runs) {
      const { variantHash: variant, round, verdict: to, grades } = run;
      const from = before.get(run.serial) ?? to;
      if (isPending(run)) waiting.pending++;
      else if (from !== to) flips.push({ case: placed.caseId, variant, round, from, to });
      if (grades.some(({ outcome, metrics }) => outcome === "unsettled" && metrics?.unknownHits))
        waiting.awaitingLabels++;
    }
  }
  const store = await countedStore(workspace, proposal.dataset);
  return { flips: await withVariantNames(store, proposal.dataset.name, flips), ...waiting };
}
