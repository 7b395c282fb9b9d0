import { stringify } from "yaml";
import { DescribedDispute, type CaseReview } from "../../../schemas/dispute.ts";
import { findDisputesIn, withCases, type FoundDisputes } from "../../audit/disputes.ts";
import {
  allCases,
  caseNamed,
  clockOf,
  environmentNamed,
  hasEvidence,
  isWithheld,
  lacksEvidence,
  requireReviewable,
  type Dataset,
} from "../../dataset/cases.ts";
import { openForReview } from "../../grading/datasets.ts";
import {
  allResolutionsByCase,
  readRecords,
  resolutionsLeadingTo,
  type Authentic,
  type SignedResolution,
} from "../../base/records.ts";
import { readingOnce, type Workspace } from "../../base/workspace.ts";
import type { EvidenceDescription, QueryResult } from "../../../schemas/query.ts";
import { requireView, withEvidence } from "../../environments/evidence.ts";
import { listedOptions } from "../../grading/checks.ts";
import { describeTruth, withRevision } from "../../grading/wording.ts";
import { disputedCriterion } from "./disputed-criterion.ts";
import { citeQuery } from "./evidence.ts";
import { seenOf } from "./seen.ts";

export interface DatedResolution extends SignedResolution {
  signedAt: string;
  isUndone: boolean;
}

/** One reading of a dataset's files and records, from which all that a reviewer sees is taken. */
export interface DisputedDataset {
  dataset: Dataset;
  list: FoundDisputes;
  /** The environments that `list` leaves out, since their files are not valid. */
  invalid: string[];
  statements: readonly Authentic[];
  /** By case, oldest first, with the undos and what they took back. */
  signed: Map<string, DatedResolution[]>;
}

export async function readDisputedDataset(
  opened: Workspace,
  name: string,
): Promise<DisputedDataset> {
  const workspace = readingOnce(opened);
  const dataset = await openForReview(workspace, name);
  const { statements } = await readRecords(workspace, name);
  const valid = dataset.environments.filter((it) => it.problems.length === 0 || isWithheld(it));
  const invalid = dataset.environments.filter((it) => !valid.includes(it)).map((it) => it.name);
  // If none is valid, listing them all says why.
  const listed = valid.length > 0 ? { ...dataset, environments: valid } : dataset;
  const list = await findDisputesIn({ workspace, dataset: listed, statements }, { all: true });
  return { dataset, list, invalid, statements, signed: signedByCase(statements) };
}

function signedByCase(statements: readonly Authentic[]): Map<string, DatedResolution[]> {
  const times = new Map(statements.map(({ id, signedAt }) => [id, signedAt]));
  const dated = (history: SignedResolution[]): DatedResolution[] =>
    history.map((one) => ({
      ...one,
      signedAt: times.get(one.statement) ?? "",
      isUndone: history.some(({ undoes }) => undoes === one.statement),
    }));
  return new Map([...allResolutionsByCase(statements)].map(([id, all]) => [id, dated(all)]));
}

function stands({ action, isUndone }: DatedResolution): boolean {
  return action !== "undo" && !isUndone;
}

/** Any case, disputed or not, and even a dropped one. */
export function reviewCase(disputed: DisputedDataset, id: string): CaseReview {
  const { dataset, list, signed } = disputed;
  const everything = signed.get(id) ?? [];
  const history = everything.filter(stands);
  const placed = allCases(dataset).find(({ caseId }) => caseId === id);
  const { environment } = placed ?? everything.at(-1) ?? caseNamed(dataset, id);
  const setting = placed && environmentNamed(dataset, environment);
  if (setting) requireReviewable([setting]);
  const [dispute] = withCases(
    list.disputes.filter((found) => found.case === id),
    disputed,
  );
  const seen = seenOf(placed, history);
  const holding = resolutionsLeadingTo(history, seen.caseHash);
  const criteria = placed?.content.truth.criteria ?? [];
  const described = everything.map((one) => ({
    ...withRevision(one, placed?.content),
    holds: holding.includes(one),
  }));
  return {
    case: id,
    environment,
    content: placed?.content ?? null,
    criteria: criteria.map(({ id, check, ...rest }) => ({
      id,
      yaml: stringify({ id, check, ...rest }, { lineWidth: 0 }),
    })),
    disputedCriterion:
      dispute &&
      disputedCriterion(
        dispute,
        criteria.map((one) => one.id),
      ),
    truth: placed && describeTruth(placed.content),
    options: Object.fromEntries(listedOptions(placed?.content.task.input ?? "")),
    clock: setting && clockOf(setting, placed.content.task),
    hasTables:
      setting !== undefined &&
      hasEvidence(setting) &&
      !lacksEvidence(dataset.snapshot, environment),
    dispute: dispute ? DescribedDispute.parse(dispute) : null,
    resolutions: described.filter(stands),
    history: described,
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
