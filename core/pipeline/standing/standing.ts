import { UNRESOLVED_STATES } from "../../../schemas/dispute.ts";
import type { BriefStanding } from "../../../schemas/drafting.ts";
import type { Checkpoint } from "../../../schemas/statement.ts";
import type {
  EnvironmentStanding,
  Stage,
  Standing,
  StandingRejection,
} from "../../../schemas/standing.ts";
import { disputesOf, isYetToBeAsked, unheardDisputes } from "../../audit/disputes.ts";
import type { Dataset, Environment } from "../../dataset/cases.ts";
import { isPending, summariseDrafting } from "../../audit/drafting.ts";
import { toFailure } from "../../base/errors.ts";
import { planHash } from "../../dataset/integrity.ts";
import { wrongTruthsOf } from "../../dataset/sampling.ts";
import {
  certificatesOf,
  conflictsOf,
  draftVersion,
  ofKind,
  pinsOf,
  planApproval,
  rejectionsOf,
  type Authentic,
} from "../../base/records.ts";
import { isSpent } from "../../running/runs.ts";
import { sum } from "../../base/values.ts";
import type { PendingWork } from "../../../schemas/pipeline.ts";
import { sha256 } from "../../base/data.ts";
import type { Backlog } from "./backlog.ts";
import type { Facts } from "./facts.ts";
import { classesGate, unmetGates } from "./gates.ts";
import { nextSteps } from "./next-steps.ts";
import { spotCheckWork, wrongTruthsGate } from "./spot-checks.ts";

/** Where a dataset stands. `status`, the checkpoints and the workflow all ask here. */
export function deriveStanding(facts: Facts): Standing {
  const { dataset, records, pendingPush, backlog, judge, survey } = facts;
  const { hash } = dataset.snapshot;
  const pin = pinInForce(facts);
  const statements = statementsInForce(facts);
  const approval = planApproval(statements, planHash(dataset.snapshot));
  const environments = dataset.environments.map((environment) =>
    environmentStanding(facts, statements, environment),
  );
  const newestPin = pinsOf(records.statements).at(-1);
  const awaitsPush = pin !== undefined && pendingPush?.hash === hash;
  const standing = {
    dataset: dataset.name,
    version: pin?.version ?? draftVersion(records),
    stage: pin ? "pinned" : stageBeforePin(approval, environments),
    hash,
    plan: {
      hash: planHash(dataset.snapshot),
      approvedBy: approval?.signer ?? null,
      signers: dataset.plan.gates.signers,
    },
    environments,
    drafting: summariseDrafting(environments.flatMap(({ briefs }) => briefs)),
    paused: approval ? pauseOf(backlog, environments) : null,
    spend: backlog.spend,
    cannotRun:
      backlog.failure ??
      facts.drafting.failure ??
      (judge && "error" in judge ? toFailure(judge.error) : null),
    newestPin: newestPin ? { version: newestPin.version, hash: newestPin.subjects[0] ?? "" } : null,
    awaitsPush,
    ...(awaitsPush && pendingPush.failure && { pushFailure: pendingPush.failure }),
    rejections: unansweredRejections(dataset, statements),
    conflicts: conflictsOf(records.statements),
    wrongTruths: survey ? wrongTruthsOf(survey) : null,
    spotCheck: survey && spotCheckWork(survey, dataset.plan.gates.wrongTruths),
    ignoredRecords: records.problems,
  } satisfies Omit<Standing, "next">;
  return { ...standing, next: nextSteps(standing) };
}

/** Files that were restored to their pin are untouched by what was signed for a later draft. */
export function statementsInForce(facts: Facts): Authentic[] {
  const pin = pinInForce(facts);
  return pin ? upToVersion(facts.records.statements, pin.version) : facts.records.statements;
}

function upToVersion(statements: readonly Authentic[], last: number): Authentic[] {
  return statements.filter(({ version }) => version <= last);
}

/** The newest pin, if it names these files and the approvals behind it still count. */
function pinInForce({ dataset, records, terms }: Facts): Authentic<"pin"> | undefined {
  const pin = pinsOf(records.statements).at(-1);
  if (!pin?.subjects.includes(dataset.snapshot.hash)) return undefined;
  const behind = upToVersion(records.statements, pin.version).filter(
    ({ id, kind }) => kind === "rejection" || pin.follows.includes(id),
  );
  const isBacked =
    planApproval(behind, planHash(dataset.snapshot)) !== undefined &&
    dataset.environments.every(
      (environment) =>
        certificatesOf(behind, environment, terms).length >= dataset.plan.gates.signers,
    );
  return isBacked ? pin : undefined;
}

function stageBeforePin(
  approval: Authentic<"plan"> | undefined,
  environments: EnvironmentStanding[],
): Stage {
  if (!approval) return "plan";
  if (environments.some(({ state }) => state === "draft" || state === "void")) return "working";
  return environments.every(({ state }) => state === "certified") ? "push" : "certify";
}

function pauseOf(backlog: Backlog, environments: EnvironmentStanding[]): Standing["paused"] {
  const owed = environments
    .filter(({ missingRuns }) => missingRuns > 0)
    .flatMap(({ name }) => backlog.owed.get(name) ?? []);
  if (owed.some(({ isOverBudget }) => isOverBudget)) return "budget";
  const awaitsDrafter = environments.some(({ briefs }) => briefs.some(isPending));
  if (awaitsDrafter && backlog.cancellations.inForce) return "cancelled";
  const needsModel = ({ briefs }: EnvironmentStanding): boolean =>
    briefs.some((brief) => isPending(brief) && brief.needsModel);
  if (environments.some(needsModel) && isSpent(backlog.spend)) return "budget";
  const awaitsJudge = environments.some(({ missingVerdicts }) => missingVerdicts > 0);
  if (awaitsJudge && isSpent(backlog.spend)) return "budget";
  return (owed.length > 0 || awaitsJudge) && backlog.cancellations.inForce ? "cancelled" : null;
}

function environmentStanding(
  { dataset, audits, backlog, drafting, terms, missingVerdicts, council, survey }: Facts,
  statements: readonly Authentic[],
  environment: Environment,
): EnvironmentStanding {
  const { plan } = dataset;
  const { name, hash, problems } = environment;
  const { audit, coversAllRuns = false, canImprove = false } = audits.get(name) ?? {};
  const disputes = audit ? disputesOf(audit, statements, plan, UNRESOLVED_STATES) : [];
  const certificates = certificatesOf(statements, environment, terms);
  const briefs = drafting.briefs.get(name) ?? [];

  const state = (): EnvironmentStanding["state"] => {
    if (certificates.length >= plan.gates.signers) return "certified";
    if (coversAllRuns && problems.length === 0 && !briefs.some(isPending)) return "audited";
    const earlier = ofKind(statements, "certificate").filter((it) => it.environment === name);
    return earlier.length > 0 && certificates.length === 0 ? "void" : "draft";
  };
  const wasNeverAsked =
    audit !== undefined && state() !== "certified" && isYetToBeAsked(council, audit);
  const owed = state() === "certified" ? [] : (backlog.owed.get(name) ?? []);
  return {
    name,
    hash,
    state: state(),
    cases: environment.cases.length,
    briefs: state() === "certified" ? briefs.map(leftOut) : briefs,
    runs: audit?.coverage.runs ?? 0,
    missingRuns: sum(owed.map(({ runs }) => runs)),
    missingVerdicts: missingVerdicts.get(name) ?? 0,
    openDisputes: disputes.filter((dispute) => dispute.state === "open").length,
    needsAudit: canImprove || (!coversAllRuns && environment.cases.length + problems.length > 0),
    awaitsCouncil: wasNeverAsked || unheardDisputes(council, disputes).length > 0,
    unmetGates: [
      ...(audit ? unmetGates(plan, audit, disputes, council, conflictsOf(statements)) : []),
      ...classesGate(dataset, statements),
      ...wrongTruthsGate(survey, plan.gates.wrongTruths, name),
    ],
    certifiedBy: certificates.map(({ signer }) => signer),
    problems,
  };
}

/** Drafting would void a certificate, so only an edit of the environment takes a brief up again. */
function leftOut(brief: BriefStanding): BriefStanding {
  const reason = "The environment was certified without it. Edit its brief to have it drafted.";
  return isPending(brief) ? { ...brief, state: "waiting", reason } : brief;
}

function unansweredRejections(
  { snapshot, environments }: Dataset,
  statements: readonly Authentic[],
): StandingRejection[] {
  const subjects: { checkpoint: Checkpoint; hash: string; name?: string }[] = [
    { checkpoint: "plan", hash: planHash(snapshot) },
    ...environments.map(({ name, hash }) => ({ checkpoint: "certify" as const, hash, name })),
    { checkpoint: "push", hash: snapshot.hash },
  ];
  return subjects.flatMap(({ checkpoint, hash, name }) =>
    rejectionsOf(statements, checkpoint, hash)
      .filter(
        ({ id }) => !statements.some((it) => it.follows.includes(id) && it.subjects.includes(hash)),
      )
      .map(({ signer, reason }) => ({ checkpoint, environment: name, signer, reason })),
  );
}

export function pendingWorkOf(facts: Facts): PendingWork {
  const { stage, plan, environments } = deriveStanding(facts);
  const { agents, cancellations } = facts.backlog;
  const variants = agents.map(({ variant: { name, hash } }) => ({ name, hash }));
  const terms = { variants, rounds: facts.dataset.plan.rounds, cancellations: cancellations.count };
  const judging = facts.judge && {
    pin: facts.judge.pin ?? null,
    cancellations: cancellations.count,
  };
  const council =
    facts.council.kind === "ready" ? { cancellations: cancellations.count } : undefined;
  const toDraft = environments.filter(({ briefs }) => briefs.some(isPending));
  const drafts = (cancellations.inForce ? [] : toDraft).map(({ name, hash }) => ({
    environment: name,
    key: sha256(JSON.stringify([plan.hash, hash, name, facts.drafting.drafter?.key])),
    needsRuns: false,
    needsDraft: true,
  }));
  const unfinished = environments
    .filter((environment) => !toDraft.includes(environment))
    .filter(({ needsAudit, missingRuns, missingVerdicts, awaitsCouncil }) =>
      missingRuns + missingVerdicts > 0
        ? !cancellations.inForce
        : needsAudit || (awaitsCouncil && !cancellations.inForce),
    )
    .map(({ name, hash, missingRuns }) => ({
      environment: name,
      key: sha256(JSON.stringify([plan.hash, hash, name, terms, judging])),
      needsRuns: missingRuns > 0,
    }));
  return { stage, terms, judging, council, unfinished: [...drafts, ...unfinished] };
}
