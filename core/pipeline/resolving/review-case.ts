import { stringify } from "yaml";
import { Dispute, type CaseReview } from "../../../schemas/dispute.ts";
import type { EvidenceDescription, QueryResult } from "../../../schemas/query.ts";
import { clockOf, hasEvidence } from "../../dataset/loading/conditions.ts";
import {
  allCases,
  caseNamed,
  environmentNamed,
  type Dataset,
} from "../../dataset/loading/dataset.ts";
import { withEvidence } from "../../environments/evidence/evidence.ts";
import { requireView } from "../../environments/evidence/query.ts";
import { listedOptions } from "../../grading/reading/listed-options.ts";
import { resolutionsLeadingTo } from "../../base/records/resolutions.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { citeQuery } from "./cite-queries.ts";
import type { DisputedDataset } from "./dispute-queue.ts";
import { seenOf } from "./seen.ts";

/** Any case, disputed or not, and even a dropped one. */
export function reviewCase({ dataset, list, histories }: DisputedDataset, id: string): CaseReview {
  const history = histories.get(id) ?? [];
  const placed = allCases(dataset).find(({ caseId }) => caseId === id);
  const { environment } = placed ?? history.at(-1) ?? caseNamed(dataset, id);
  const setting = placed && environmentNamed(dataset, environment);
  const dispute = list.disputes.find((listed) => listed.case === id);
  const seen = seenOf(placed, history);
  const holding = resolutionsLeadingTo(history, seen.caseHash);
  return {
    case: id,
    environment,
    content: placed?.content ?? null,
    criteria: (placed?.content.truth.criteria ?? []).map(({ id, check, ...rest }) => ({
      id,
      yaml: stringify({ id, check, ...rest }, { lineWidth: 0 }),
    })),
    options: Object.fromEntries(listedOptions(placed?.content.task.input ?? "")),
    clock: setting && clockOf(setting, placed.content.task),
    hasTables: setting !== undefined && hasEvidence(setting),
    dispute: dispute ? Dispute.parse(dispute) : null,
    resolutions: history.map((signed) => ({ ...signed, holds: holding.includes(signed) })),
    seen: {
      ...seen,
      edit: dispute?.caseHash === seen.caseHash ? dispute.council?.edit : undefined,
    },
  };
}

export function describeTables(
  workspace: Workspace,
  dataset: Dataset,
  id: string,
): Promise<EvidenceDescription> {
  const { environment, content } = caseNamed(dataset, id);
  return withEvidence(workspace, async (evidence) => {
    const setting = environmentNamed(dataset, environment);
    return (await requireView(evidence, dataset, setting, content.task)).describe();
  });
}

/** The result that a resolution would keep, if it cited this query. */
export function queryCase(
  workspace: Workspace,
  dataset: Dataset,
  id: string,
  query: string,
): Promise<QueryResult> {
  return withEvidence(
    workspace,
    async (evidence) => (await citeQuery(evidence, dataset, caseNamed(dataset, id), query)).result,
  );
}
