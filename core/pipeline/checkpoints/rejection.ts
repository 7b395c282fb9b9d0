import type { Stage } from "../../../schemas/standing.ts";
import type { Checkpoint, Subject } from "../../../schemas/statement.ts";
import { environmentNamed } from "../../dataset/loading/dataset.ts";
import { GroundsealError } from "../../base/errors.ts";
import { datasetPath, PLAN_FILE } from "../../base/workspace/layout.ts";
import { outOfOrder, placeOf, subjectOf, type DraftOf, type Situation } from "./claims.ts";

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
    throw new GroundsealError("usage", "A rejection needs a reason.", "Add --reason TEXT.");
  }
  if (stage === "pinned") {
    throw new GroundsealError(
      "out-of-order",
      `${dataset} is pinned as version ${version}, and waits at no checkpoint.`,
      `Edit it, and \`groundseal start ${dataset}\` begins the next version.`,
    );
  }
  const checkpoint = request.checkpoint ?? (environment ? "certify" : WAITS_AT[stage]);
  if (environment && checkpoint !== "certify") {
    const message = `The ${checkpoint} checkpoint covers the whole dataset.`;
    throw new GroundsealError("usage", message, "Leave out --environment.");
  }
  if ((checkpoint === "push" && stage !== "push") || (checkpoint !== "plan" && stage === "plan")) {
    throw outOfOrder(situation, `${dataset} has not reached the ${checkpoint} checkpoint.`);
  }
  return {
    subject: rejected(situation, checkpoint, environment),
    predicate: { kind: "rejection", checkpoint, ...placeOf(situation, []), reason },
  };
}

function rejected(situation: Situation, checkpoint: Checkpoint, environment?: string): Subject[] {
  const { dataset, hash, plan, environments } = situation.standing;
  if (checkpoint === "plan") return [subjectOf(datasetPath(dataset, PLAN_FILE), plan.hash)];
  if (checkpoint === "push") return [subjectOf(datasetPath(dataset), hash)];
  const waiting = environments.filter(({ state }) => state !== "certified");
  const unnamed = waiting.length > 0 ? waiting : environments;
  const chosen = environment ? [environmentNamed(situation.dataset, environment)] : unnamed;
  return chosen.map((it) => subjectOf(datasetPath(dataset, it.name), it.hash));
}
