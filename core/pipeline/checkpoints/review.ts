import type { Sample } from "../../../schemas/audit.ts";
import type { TruthDescription } from "../../../schemas/description.ts";
import type { PublicationPreview } from "../../../schemas/publication.ts";
import type { PushWaiver, SecretFinding } from "../../../schemas/secrets.ts";
import type { Destination } from "../../../schemas/standing.ts";
import type { Changes, SignedWaiver } from "../../../schemas/versions.ts";
import { allCases, type Dataset } from "../../dataset/cases.ts";
import { describeTruths } from "../../grading/wording.ts";
import {
  checkExpected,
  findKeptSnapshot,
  pinnedSnapshot,
  type Snapshot,
} from "../../dataset/integrity.ts";
import { previewPublication } from "../publishing/preview.ts";
import type { Workspace } from "../../base/workspace.ts";
import { loadDataset } from "../../grading/datasets.ts";
import { GroundsealError } from "../../base/errors.ts";
import { allInOrder } from "../../base/values.ts";
import { certificatesOf, ofKind, pinsOf, type Authentic } from "../../base/records.ts";
import { diffDatasets } from "../versions/diff.ts";
import { draftCertificate, type CertificateRequest } from "./certificate.ts";
import {
  draftPlanApproval,
  draftRejection,
  type DraftOf,
  type RejectionRequest,
  type Situation,
} from "./claims.ts";
import { destinationOf, draftSearchedPin } from "./pin.ts";
import { changesSinceApproval } from "./plan-changes.ts";

export type CheckpointRequest = { expect?: string } & (
  | { kind: "plan" }
  | ({ kind: "certificate" } & CertificateRequest)
  | ({ kind: "pin" } & Destination & PushWaiver)
  | ({ kind: "rejection" } & RejectionRequest)
);

/** What a person is shown, together with the statement that they would sign. */
export type Review = { situation: Situation } & (
  | { kind: "plan"; draft: DraftOf<"plan">; changes: Changes }
  | { kind: "certificate"; draft: DraftOf<"certificate">; changes: Changes }
  | {
      kind: "pin";
      draft: DraftOf<"pin">;
      changes: Changes;
      preview: PublicationPreview;
      secrets: SecretFinding[];
    }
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
    case "plan": {
      const draft = draftPlanApproval(situation);
      const changes = await changesSinceApproval(workspace, situation);
      return { kind: "plan", situation, draft, changes };
    }
    case "certificate": {
      const draft = draftCertificate(situation, request);
      const changes = await changesSinceCertificate(workspace, situation, request.environment);
      return { kind: "certificate", situation, draft, changes };
    }
    case "pin": {
      const target = { version: situation.standing.version, ...destinationOf(situation, request) };
      // One computes while the other waits for git. If both refuse, the draft's reason is given.
      const [{ draft, secrets }, preview] = await allInOrder([
        draftSearchedPin(workspace, situation, request),
        previewPublication(workspace, situation.dataset, target),
      ]);
      const changes = await changesSincePin(workspace, situation);
      return { kind: "pin", situation, draft, changes, preview, secrets };
    }
    case "rejection":
      return { kind: "rejection", situation, draft: draftRejection(situation, request) };
  }
}

/** The truths of the cases that a certifier is asked to read. It queries the evidence. */
export function describeSample(
  workspace: Workspace,
  dataset: Dataset,
  sample: Sample | undefined,
): Promise<Map<string, TruthDescription>> {
  const { undisputed = [], passes = [] } = sample ?? {};
  const ids = new Set([...undisputed, ...passes.map((pass) => pass.case)]);
  const cases = allCases(dataset).filter((it) => ids.has(it.caseId));
  return describeTruths(workspace, dataset, cases);
}

/** Every waiver in the certificates that a pin rests on. */
export function waiversUnder({ dataset, statements, terms }: Situation): SignedWaiver[] {
  return dataset.environments.flatMap((environment) =>
    certificatesOf(statements, environment, terms).flatMap(({ signer, waivers }) =>
      waivers.map((waiver) => ({ ...waiver, environment: environment.name, signer })),
    ),
  );
}

export function changesSinceCertificate(
  workspace: Workspace,
  situation: Situation,
  environment: string,
): Promise<Changes> {
  const { statements, standing } = situation;
  const hashNow = standing.environments.find(({ name }) => name === environment)?.hash ?? "";
  const earlier = ofKind(statements, "certificate").filter((it) => it.environment === environment);
  // A second signer should see what the first one saw.
  const last = earlier.findLast(
    ({ subjects, version }) => version < standing.version || !subjects.includes(hashNow),
  );
  if (!last) return Promise.resolve({ kind: "first" });
  const pin = pinsOf(statements).findLast(({ follows }) => follows.includes(last.id));
  return changesSince(workspace, situation, last.datasetHash, pin);
}

function changesSincePin(workspace: Workspace, situation: Situation): Promise<Changes> {
  const pin = pinsOf(situation.statements).at(-1);
  if (!pin) return Promise.resolve({ kind: "first" });
  return changesSince(workspace, situation, pin.subjects.join(), pin);
}

/** The earlier files are in the store of whoever signed them, and in a tag once they were pinned. */
async function changesSince(
  workspace: Workspace,
  { dataset }: Situation,
  hash: string,
  pin: Authentic<"pin"> | undefined,
): Promise<Changes> {
  try {
    const before: Snapshot | undefined =
      (await findKeptSnapshot(await workspace.store(), dataset.name, hash)) ??
      (pin && (await pinnedSnapshot(workspace, `${dataset.name}@v${pin.version}`)));
    if (before) return { kind: "known", diff: diffDatasets(await loadDataset(before), dataset) };
  } catch (error) {
    if (!(error instanceof GroundsealError)) throw error;
  }
  return { kind: "unknown" };
}
