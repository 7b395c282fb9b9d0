import type { Dispute } from "../../../schemas/dispute.ts";
import { caseHash, type Dataset, type Environment } from "../../dataset/loading/dataset.ts";
import { currentTerms } from "../../grading/judges/planned.ts";
import { newestAudit } from "../../base/records/audits.ts";
import {
  closesDispute,
  resolutionsByCase,
  resolutionsLeadingTo,
} from "../../base/records/resolutions.ts";
import type { Authentic } from "../../base/records/statements.ts";
import { groupBy } from "../../base/system/collections.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";

/**
 * Disputes that a correction or a drop took out of the audit, as they stood when it was signed.
 * A resolution's subjects are the environments as its signer saw them, which finds their audits.
 */
export async function settledDisputes(
  reading: { workspace: Workspace; dataset: Dataset; statements: readonly Authentic[] },
  { name, cases }: Environment,
  stillFound: readonly Dispute[],
): Promise<Dispute[]> {
  const { workspace, dataset, statements } = reading;
  const contents = new Map(cases.map(({ caseId, content }) => [caseId, content]));
  const found = new Set(stillFound.map((dispute) => dispute.case));
  const firstSteps = [...resolutionsByCase(statements)].flatMap(([caseId, history]) => {
    const content = contents.get(caseId);
    const first = resolutionsLeadingTo(history, content ? caseHash(content) : null).find(
      closesDispute,
    );
    return first?.environment === name && !found.has(caseId) ? first : [];
  });
  const stepsByStatement = groupBy(firstSteps, ({ statement }) => statement);

  const settled: Dispute[] = [];
  const terms = await currentTerms(workspace, dataset);
  for (const { id, subjects } of statements) {
    const before = new Set(stepsByStatement.get(id)?.map((step) => step.before));
    for (const environmentHash of before.size > 0 ? subjects : []) {
      const audit = await newestAudit(workspace, dataset.name, name, { environmentHash, terms });
      for (const finding of audit?.findings ?? []) {
        if (before.has(finding.caseHash))
          settled.push({ ...finding, environment: name, state: "resolved" });
      }
    }
  }
  return settled;
}
