import {
  draftRejection,
  prepareReview,
  type CheckpointRequest,
  type Review,
  type Situation,
} from "../../../core/pipeline/certifying.ts";
import { GroundsealError, toFailure } from "../../../core/base/errors.ts";
import type { Workspace } from "../../../core/base/workspace.ts";
import type { CheckpointView } from "../../../schemas/console/checkpoints.ts";
import type { Checkpoint } from "../../../schemas/statement.ts";
import { claimsOf } from "./shown-claims.ts";

type Common = Omit<CheckpointView, "subject" | "signedBy" | "isSigned" | "isPassed">;

const CHECKPOINTS = { plan: "plan", certificate: "certify", pin: "push" } as const;

/** What every checkpoint shows. One that cannot be signed yet is still worth reading. */
export async function commonView(
  workspace: Workspace,
  situation: Situation,
  request: Exclude<CheckpointRequest, { kind: "rejection" }>,
): Promise<{ common: Common; review?: Review }> {
  const { dataset, version, hash, rejections } = situation.standing;
  const checkpoint = CHECKPOINTS[request.kind];
  const environment = request.kind === "certificate" ? request.environment : undefined;
  const place = {
    dataset,
    version,
    hash,
    canReject: canReject(situation, checkpoint, environment),
    rejections: rejections.filter(
      (it) => it.checkpoint === checkpoint && it.environment === environment,
    ),
  };
  try {
    const review = await prepareReview(workspace, situation, request);
    return { common: { ...place, claims: claimsOf(review), blocked: null }, review };
  } catch (error) {
    if (!(error instanceof GroundsealError)) throw error;
    return { common: { ...place, claims: null, blocked: toFailure(error) } };
  }
}

function canReject(situation: Situation, checkpoint: Checkpoint, environment?: string): boolean {
  try {
    draftRejection(situation, { checkpoint, environment, reason: "Not yet given." });
    return true;
  } catch (error) {
    if (error instanceof GroundsealError) return false;
    throw error;
  }
}
