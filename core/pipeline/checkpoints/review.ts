import type { PublicationPreview } from "../../../schemas/publication.ts";
import type { Destination } from "../../../schemas/standing.ts";
import type { Changes } from "../../../schemas/versions.ts";
import { checkExpected } from "../../dataset/integrity/verify.ts";
import { previewPublication } from "../publishing/preview.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { draftCertificate, type CertificateRequest } from "./certificate.ts";
import { changesSinceCertificate, changesSincePin } from "./changes.ts";
import type { DraftOf, Situation } from "./claims.ts";
import { draftPin } from "./pin.ts";
import { draftPlanApproval } from "./plan-approval.ts";
import { draftRejection, type RejectionRequest } from "./rejection.ts";

export type CheckpointRequest = { expect?: string } & (
  | { kind: "plan" }
  | ({ kind: "certificate" } & CertificateRequest)
  | ({ kind: "pin" } & Destination)
  | ({ kind: "rejection" } & RejectionRequest)
);

/** What a person is shown, together with the statement that they would sign. */
export type Review = { situation: Situation } & (
  | { kind: "plan"; draft: DraftOf<"plan"> }
  | { kind: "certificate"; draft: DraftOf<"certificate">; changes: Changes }
  | { kind: "pin"; draft: DraftOf<"pin">; changes: Changes; preview: PublicationPreview }
  | { kind: "rejection"; draft: DraftOf<"rejection"> }
);

/** Throws a refusal if there is nothing that could be signed. Changes nothing. */
export async function prepareReview(
  workspace: Workspace,
  situation: Situation,
  request: CheckpointRequest,
): Promise<Review> {
  const review = await reviewOf(workspace, situation, request);
  const subjects = review.draft.subject.map(({ digest }) => digest.sha256);
  checkExpected(situation.dataset.name, request.expect, [...subjects, situation.standing.hash]);
  return review;
}

async function reviewOf(
  workspace: Workspace,
  situation: Situation,
  request: CheckpointRequest,
): Promise<Review> {
  switch (request.kind) {
    case "plan":
      return { kind: "plan", situation, draft: draftPlanApproval(situation) };
    case "certificate": {
      const draft = draftCertificate(situation, request);
      const changes = await changesSinceCertificate(workspace, situation, request.environment);
      return { kind: "certificate", situation, draft, changes };
    }
    case "pin": {
      const draft = draftPin(situation);
      const { branch, remote } = request;
      const target = { version: situation.standing.version, branch, remote };
      const preview = await previewPublication(workspace, situation.dataset, target);
      const changes = await changesSincePin(workspace, situation);
      return { kind: "pin", situation, draft, changes, preview };
    }
    case "rejection":
      return { kind: "rejection", situation, draft: draftRejection(situation, request) };
  }
}
