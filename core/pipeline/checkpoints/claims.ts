import type { Remedy } from "../../../schemas/error.ts";
import type { JudgeRef } from "../../../schemas/judge.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Stage, Standing } from "../../../schemas/standing.ts";
import type {
  Checkpoint,
  PredicateOf,
  StatementKind,
  Subject,
} from "../../../schemas/statement.ts";
import { GroundsealError } from "../../base/errors.ts";
import { requireJudge } from "../../grading/judges.ts";
import {
  certificatesOf,
  planApproval,
  rejectionsOf,
  type Authentic,
  type Draft,
} from "../../base/records.ts";
import type { Facts } from "../standing/facts.ts";
import { isWithinLimit } from "../standing/spot-checks.ts";
import { deriveStanding, statementsInForce } from "../standing/standing.ts";
import { truncate, unique, uniqueByValue } from "../../base/values.ts";
import { environmentNamed, requireValid } from "../../dataset/cases.ts";
import { datasetPath, planPath } from "../../base/workspace.ts";

export type CheckpointKind = Exclude<StatementKind, "resolution" | "draw" | "seed">;

type AddedBySigning = "workspace" | "signer" | "role" | "signedAt" | "hashScheme" | "note";

export type DraftOf<Kind extends CheckpointKind> = Draft<
  Omit<PredicateOf<Kind>, AddedBySigning> & { kind: Kind }
>;

/** The facts, and what follows from them. */
export interface Situation extends Facts {
  standing: Standing;
  statements: Authentic[];
}

export function situationOf(facts: Facts): Situation {
  return { ...facts, standing: deriveStanding(facts), statements: statementsInForce(facts) };
}

export function subjectOf(name: string, sha256: Hash): Subject {
  return { name, digest: { sha256 } };
}

export function placeOf(
  { standing }: Situation,
  followed: readonly { id: Hash }[],
): { dataset: string; version: number; follows: Hash[] } {
  const follows = unique(followed.map(({ id }) => id)).sort();
  return { dataset: standing.dataset, version: standing.version, follows };
}

/** Nobody signs for a judge that cannot be read. */
export function judgeOf({ judge, dataset }: Situation): JudgeRef | undefined {
  return judge && { name: judge.name, pin: requireJudge(judge, dataset.environments).pin };
}

/** A refusal that names only the steps that would lift it. */
export function outOfOrder(message: string, ...remedies: Remedy[]): GroundsealError {
  return new GroundsealError("out-of-order", message, remedies);
}

/** What would bring an environment nearer to its certificate. */
export function remediesFor({ standing }: Situation, environment: string): Remedy[] {
  const { dataset, environments } = standing;
  const { state, problems = [] } = environments.find(({ name }) => name === environment) ?? {};
  if (state === "audited") return [{ kind: "certify", dataset, environment }];
  const start = { kind: "start", dataset } as const;
  const paths = unique(problems.map(({ path }) => path));
  if (paths.length === 0) return [start];
  return [`First correct ${truncate(paths.join(", "), 200)}.`, start];
}

/** Checkpoint 1. */
export function draftPlanApproval(situation: Situation): DraftOf<"plan"> {
  const { dataset, standing, statements } = situation;
  requireValid(dataset.environments);
  const rejections = rejectionsOf(statements, "plan", standing.plan.hash);
  return {
    subject: [subjectOf(planPath(dataset.name), standing.plan.hash)],
    predicate: { kind: "plan", checkpoint: "plan", ...placeOf(situation, rejections) },
  };
}

export function requirePlanApproval(situation: Situation): Authentic<"plan"> {
  const { statements, standing } = situation;
  const approval = planApproval(statements, standing.plan.hash);
  if (approval) return approval;
  const { dataset } = standing;
  throw outOfOrder(`the plan of ${dataset} is not approved as it is now.`, {
    kind: "approve-plan",
    dataset,
  });
}

/** Checkpoint 3. */
export function draftPin(situation: Situation): DraftOf<"pin"> {
  const { dataset, standing, statements } = situation;
  const approval = requirePlanApproval(situation);
  const uncertified = standing.environments.filter(({ state }) => state !== "certified");
  if (uncertified.length > 0) {
    const states = uncertified.map(({ name, state }) => `${name} is ${state}`).join(", ");
    const remedies = uncertified.flatMap(({ name }) => remediesFor(situation, name));
    throw outOfOrder(
      `the push needs every environment certified, and ${states}.`,
      ...uniqueByValue(remedies),
    );
  }
  requireValid(dataset.environments);
  const certificates = dataset.environments.flatMap((environment) =>
    certificatesOf(statements, environment, situation.terms),
  );
  requireBound(situation, certificates);

  const followed = [approval, ...certificates, ...rejectionsOf(statements, "push", standing.hash)];
  return {
    subject: [subjectOf(datasetPath(dataset.name), standing.hash)],
    predicate: {
      kind: "pin",
      checkpoint: "push",
      ...placeOf(situation, followed),
      plan: standing.plan.hash,
      environments: Object.fromEntries(dataset.snapshot.environments),
      judge: judgeOf(situation),
    },
  };
}

/** The bound can rise after a certificate, if another environment is edited or a decision is undone. */
function requireBound(situation: Situation, certificates: Authentic<"certificate">[]): void {
  const { dataset, survey, standing } = situation;
  const limit = dataset.plan.gates.wrongTruths;
  if (!survey || limit === undefined || standing.stage === "pinned") return;
  const waivers = certificates.flatMap((certificate) => certificate.waivers);
  if (waivers.some(({ gate }) => gate === "wrongTruths") || isWithinLimit(survey, limit)) return;
  const message = `more truths of ${dataset.name} may be wrong than its plan allows, which no certificate waives.`;
  throw outOfOrder(message, { kind: "status", dataset: dataset.name });
}

export interface RejectionRequest {
  reason: string;
  /** By default, the one that the dataset waits at. An earlier one withdraws its approval. */
  checkpoint?: Checkpoint;
  /** By default, every environment that is not certified yet. */
  environment?: string;
}

const WAITS_AT: Record<Exclude<Stage, "pinned">, Checkpoint> = {
  plan: "plan",
  working: "certify",
  certify: "certify",
  push: "push",
};

export function draftRejection(
  situation: Situation,
  request: RejectionRequest,
): DraftOf<"rejection"> {
  const { stage, dataset, version } = situation.standing;
  const { reason, environment } = request;
  if (reason.trim() === "") {
    throw new GroundsealError("usage", "A rejection needs a reason.", [
      { kind: "give", input: "reason" },
    ]);
  }
  if (stage === "pinned") {
    throw new GroundsealError(
      "out-of-order",
      `${dataset} is pinned as version ${version}, and waits at no checkpoint.`,
      ["Edit it to begin the next version.", { kind: "start", dataset }],
    );
  }
  const checkpoint = request.checkpoint ?? (environment ? "certify" : WAITS_AT[stage]);
  if (environment && checkpoint !== "certify") {
    const message = `The ${checkpoint} checkpoint covers the whole dataset.`;
    throw new GroundsealError("usage", message, "Leave out --environment.");
  }
  if ((checkpoint === "push" && stage !== "push") || (checkpoint !== "plan" && stage === "plan")) {
    throw outOfOrder(`${dataset} has not reached the ${checkpoint} checkpoint.`, {
      kind: "status",
      dataset,
    });
  }
  return {
    subject: rejected(situation, checkpoint, environment),
    predicate: { kind: "rejection", checkpoint, ...placeOf(situation, []), reason },
  };
}

function rejected(situation: Situation, checkpoint: Checkpoint, environment?: string): Subject[] {
  const { dataset, hash, plan, environments } = situation.standing;
  if (checkpoint === "plan") return [subjectOf(planPath(dataset), plan.hash)];
  if (checkpoint === "push") return [subjectOf(datasetPath(dataset), hash)];
  const waiting = environments.filter(({ state }) => state !== "certified");
  const unnamed = waiting.length > 0 ? waiting : environments;
  const chosen = environment ? [environmentNamed(situation.dataset, environment)] : unnamed;
  return chosen.map((it) => subjectOf(datasetPath(dataset, it.name), it.hash));
}
