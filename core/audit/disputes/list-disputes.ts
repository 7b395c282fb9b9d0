import { existsSync } from "node:fs";
import type { AnswerGroup, Audit, DisputeKind } from "../../../schemas/audit.ts";
import type {
  AuditBasis,
  DisputeList,
  Key,
  ListedDispute,
  Dispute,
} from "../../../schemas/dispute.ts";
import {
  allCases,
  caseHash,
  caseNamed,
  casesById,
  environmentNamed,
  isWithheld,
  namedOrAllEnvironments,
  requireReviewable,
  type Dataset,
  type Environment,
} from "../../dataset/cases.ts";
import {
  describeTruth,
  describeTruths,
  withRevision,
  withRevisions,
} from "../../grading/wording.ts";
import { openForReview } from "../../grading/datasets.ts";
import { planHash, provisionalSnapshot } from "../../dataset/integrity.ts";
import { hasDraws, surveyOf } from "../../dataset/sampling.ts";
import {
  closesDispute,
  findingsAsTheyStood,
  newestAudit,
  planApproval,
  readRecords,
  resolutionsByCase,
  resolutionsLeadingTo,
  type Authentic,
} from "../../base/records.ts";
import { readingOnce, type Workspace } from "../../base/workspace.ts";
import { currentAudit, recordedAudit } from "./audit-environment.ts";
import { disputesOf } from "./disputes.ts";
import { withDrawn } from "./drawn.ts";
import { mostSuspectFirst } from "./findings.ts";
import { findGaps, hasGaps } from "./gaps.ts";
import { isRival } from "./ranking/ballots.ts";
import { MAX_ANSWER_LENGTH } from "../../grading/checks.ts";
import type { AuditOptions } from "./runs-collector.ts";
import { countedStore } from "../../running/runs.ts";
import { hasKey } from "../../../schemas/criterion.ts";
import { currentTerms } from "../../grading/judges.ts";
import { groupBy, oncePer } from "../../base/values.ts";

/** Their runs are no case against the key, so no correction is suggested. */
const UNSUGGESTED: readonly DisputeKind[] = ["recurring-mistake", "spot-check"];

export interface ListOptions extends AuditOptions {
  /** Add resolved disputes, and cases below the threshold. */
  all?: boolean;
  environment?: string;
  /** Only this case, in whatever state. */
  case?: string;
  limit?: number;
}

export interface Reading {
  workspace: Workspace;
  dataset: Dataset;
  statements: readonly Authentic[];
}

/** The disputes of the work tree's dataset, most suspect first. It needs no store, and writes no record. */
export async function listDisputes(
  opened: Workspace,
  name: string,
  options: ListOptions = {},
): Promise<DisputeList> {
  const workspace = readingOnce(opened);
  const dataset = await openForReview(workspace, name);
  const { statements } = await readRecords(workspace, name);
  const list = await listDisputesIn({ workspace, dataset, statements }, options);
  if (options.case === undefined || list.disputes.length === 0) return list;
  const asked = allCases(dataset).filter(({ caseId }) => caseId === options.case);
  const truths = await describeTruths(workspace, dataset, asked);
  return { ...list, disputes: list.disputes.map((it) => ({ ...it, truth: truths.get(it.case) })) };
}

/** A list whose disputes are not yet set beside their cases, which costs more than finding them. */
export interface FoundDisputes extends Omit<DisputeList, "disputes"> {
  disputes: Dispute[];
}

export async function listDisputesIn(reading: Reading, options: ListOptions): Promise<DisputeList> {
  const found = await findDisputesIn(reading, options);
  return { ...found, disputes: withCases(found.disputes, reading) };
}

export async function findDisputesIn(
  reading: Reading,
  options: ListOptions,
): Promise<FoundDisputes> {
  const { dataset, statements } = reading;
  const chosen = namedOrAllEnvironments(dataset, options.environment);
  requireReviewable(chosen);
  if (options.case !== undefined && !resolutionsByCase(statements).has(options.case))
    caseNamed(dataset, options.case);

  const wantsAll = options.all === true || options.case !== undefined;
  const environments: DisputeList["environments"] = [];
  const counts = { open: 0, waived: 0, "below-threshold": 0 };
  let listed: Dispute[] = [];
  const survey = hasDraws(statements) ? surveyOf(dataset, statements) : undefined;
  for (const environment of chosen) {
    const { audit, basis } = await bestAudit(reading, environment, options);
    const found = audit
      ? disputesOf(forPresentCases(audit, environment), statements, dataset.plan)
      : [];
    for (const { state } of found) if (state !== "resolved") counts[state]++;
    const settled = wantsAll ? await settledDisputes(reading, environment, found) : [];
    const wanted = withDrawn([...found, ...settled], environment.name, survey).filter(
      ({ state }) => wantsAll || state === "open" || state === "waived",
    );
    listed = listed.concat(wanted);
    environments.push({
      name: environment.name,
      audit: basis,
      runs: audit?.coverage.runs ?? 0,
      variants: audit?.coverage.variants.length ?? 0,
      independentVotes: audit?.panel?.independentVotes,
    });
  }
  // With nothing audited, an empty list would read as a clean bill. This refuses an unapproved plan.
  if (environments.every(({ audit }) => audit === "none"))
    provisionalSnapshot(dataset.snapshot, statements);

  const disputes = listed
    .filter((dispute) => options.case === undefined || dispute.case === options.case)
    .sort(mostSuspectFirst)
    .slice(0, options.limit);
  const gaps = await gapsIn(reading, chosen, options);
  const { name, snapshot } = dataset;
  const waiting = listed.filter(({ drawn, state }) => drawn && state !== "resolved");
  const sample = survey && { undecidedSample: waiting.length };
  return { dataset: name, hash: snapshot.hash, environments, counts, ...sample, disputes, ...gaps };
}

async function gapsIn(
  { workspace, dataset }: Reading,
  chosen: readonly Environment[],
  options: ListOptions,
): Promise<Pick<DisputeList, "gaps">> {
  if (!chosen.some(hasGaps) || !(await hasRuns(workspace, dataset))) return {};
  const narrowed = chosen.map((environment) => ({
    ...environment,
    cases: environment.cases.filter(({ caseId }) => caseId === (options.case ?? caseId)),
  }));
  return { gaps: await findGaps(await countedStore(workspace, dataset), dataset.name, narrowed) };
}

async function bestAudit(
  { workspace, dataset, statements }: Reading,
  environment: Environment,
  options: AuditOptions,
): Promise<{ audit?: Audit; basis: AuditBasis }> {
  const canGrade = !isWithheld(environment) && planApproval(statements, planHash(dataset.snapshot));
  if (canGrade && (await hasRuns(workspace, dataset))) {
    const verified = { ...dataset, snapshot: provisionalSnapshot(dataset.snapshot, statements) };
    const audit = await currentAudit(workspace, verified, environment, options);
    return { audit, basis: "id" in audit ? "recorded" : "live" };
  }
  const recorded = await recordedAudit(workspace, dataset, environment);
  if (recorded) return { audit: recorded, basis: "recorded" };
  const earlier = await newestAudit(workspace, dataset.name, environment.name);
  return { audit: earlier, basis: earlier ? "outdated" : "none" };
}

/** Makes no store where there is none, so that a read-only clone can be read. */
async function hasRuns(workspace: Workspace, { name }: Dataset): Promise<boolean> {
  if (!existsSync(workspace.stateFolder)) return false;
  return (await workspace.store()).hasAnyRun(name);
}

/** Resolutions and waivers hold for the files as they are, which an outdated audit has not seen. */
function forPresentCases(audit: Audit, { hash, cases }: Environment): Audit {
  if (audit.environmentHash === hash) return audit;
  const contents = new Map(cases.map(({ caseId, content }) => [caseId, content]));
  const findings = audit.findings.flatMap((finding) => {
    const content = contents.get(finding.case);
    return content ? { ...finding, caseHash: caseHash(content) } : [];
  });
  return { ...audit, environmentHash: hash, findings };
}

export function withCases(
  disputes: readonly Dispute[],
  { dataset, statements }: Omit<Reading, "workspace">,
): ListedDispute[] {
  const casesIn = oncePer((name: string) => casesById(environmentNamed(dataset, name)));
  const histories = resolutionsByCase(statements);
  return disputes.map(({ case: id, environment, kind, score, state, answers, ...finding }) => {
    const content = casesIn(environment).get(id)?.content;
    const keys = (content?.truth.criteria ?? [])
      .filter(hasKey)
      .map(({ id: criterion, check, expected, accept }) => ({
        criterion,
        check,
        expected,
        accept,
      }));
    const resolutions = resolutionsLeadingTo(
      histories.get(id) ?? [],
      content ? caseHash(content) : null,
    ).map(({ statement, ...resolution }) => withRevision(resolution, content));
    const task = content?.task.input ?? null;
    return {
      case: id,
      environment,
      kind,
      score,
      state,
      ...finding,
      ...(content && finding.council && { council: withRevisions(finding.council, content) }),
      task,
      keys,
      ...(content && { truth: describeTruth(content) }),
      answers,
      ...(state === "open" && !UNSUGGESTED.includes(kind) && correctionOf(answers, keys)),
      resolutions,
    };
  });
}

/** The answer that outweighs every other on a criterion with a key, if it was kept whole. */
function correctionOf(
  answers: readonly AnswerGroup[],
  keys: readonly Key[],
): Pick<ListedDispute, "correction"> {
  for (const { criterion } of keys) {
    const [first, second] = answers.filter((group) => group.criterion === criterion);
    if (!first || first.answer === null || !isRival(first)) continue;
    // A longer one was cut short.
    if (first.answer.length >= MAX_ANSWER_LENGTH - 1) continue;
    if (first.weight > (second?.weight ?? 0))
      return { correction: { criterion, value: first.answer } };
  }
  return {};
}

/**
 * Disputes that a correction or a drop took out of the audit, as they stood when it was signed.
 * A resolution's subjects are the environments as its signer saw them, which finds their audits.
 */
async function settledDisputes(
  { workspace, dataset, statements }: Reading,
  { name, cases }: Environment,
  stillFound: readonly Dispute[],
): Promise<Dispute[]> {
  const histories = resolutionsByCase(statements);
  const decided = cases.filter(({ caseId }) => histories.has(caseId));
  const contents = new Map(decided.map(({ caseId, content }) => [caseId, content]));
  const found = new Set(stillFound.map((one) => one.case).filter((id) => histories.has(id)));
  const firstSteps = [...histories].flatMap(([caseId, history]) => {
    const content = contents.get(caseId);
    const first = resolutionsLeadingTo(history, content ? caseHash(content) : null).find(
      closesDispute,
    );
    return first?.environment === name && !found.has(caseId) ? first : [];
  });
  const stepsByStatement = groupBy(firstSteps, ({ statement }) => statement);

  const wanted = statements.flatMap(({ id, subjects }) => {
    const steps = stepsByStatement.get(id);
    const cases = steps?.map(({ case: caseId, before }) => ({ caseId, caseHash: before }));
    return cases ? subjects.map((environmentHash) => ({ environmentHash, cases })) : [];
  });
  const terms = await currentTerms(workspace, dataset);
  const findings = await findingsAsTheyStood(workspace, dataset.name, name, terms, wanted);
  return findings.map((finding) => ({ ...finding, environment: name, state: "resolved" }));
}
