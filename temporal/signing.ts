// Shows a checkpoint, has it signed, and hands the signature on.
import { describeProblem } from "../core/base/errors.ts";
import { findSigner, type Signer } from "../core/base/records.ts";
import { requireValid } from "../core/dataset/cases.ts";
import { secretProblem } from "../core/dataset/wording.ts";
import { withValidatedEvidence } from "../core/grading/datasets.ts";
import {
  acceptCertificates,
  awaitingCertificate,
  prepareCertificates,
  prepareReview,
  requireEvidenceAsSigned,
  signReview,
  type CertificateReviews,
  type CertificatesRequest,
  type CheckpointRequest,
  type Review,
  type Situation,
} from "../core/pipeline/certifying.ts";
import type { Outcome } from "../schemas/outcome.ts";
import { advance, type PipelineSetting } from "./advance.ts";
import { look, lookAfresh, requireRunnable } from "./look.ts";

export interface SigningOptions {
  /** By default, git's `user.email` with the key that the commands would use. */
  signer?: Signer;
  /** Refuse unless this is the dataset's hash, or that of the thing being signed. */
  expect?: string;
  /** Gets what is about to be signed. If it throws, nothing is. */
  confirm?: (review: Review) => void | Promise<void>;
}

export interface ManySigningOptions extends CertificatesRequest, Pick<SigningOptions, "signer"> {
  /** Gets all that is about to be signed, once. If it throws, nothing is. */
  confirm?: (reviews: CertificateReviews) => void | Promise<void>;
}

export async function signCheckpoint(
  setting: PipelineSetting,
  dataset: string,
  request: CheckpointRequest & SigningOptions,
): Promise<Outcome> {
  const { workspace } = setting;
  const situation = await (request.kind === "plan"
    ? lookAfresh(setting, dataset)
    : look(workspace, dataset));
  if (request.kind === "plan") requireRunnable(situation);
  const signer = request.signer ?? (await findSigner(workspace, {}));
  await requireEvidenceAsSigned(workspace, situation.dataset, request);
  if (hasCertified(situation, request, signer)) return advance(setting, situation);
  if (request.kind === "plan") await requireSoundEvidence(setting, situation);
  if (request.kind === "certificate")
    await requireSoundEvidence(setting, situation, [request.environment]);
  const review = await prepareReview(workspace, situation, request);
  await request.confirm?.(review);
  const signed = await signReview(workspace, signer, review);
  const destination =
    request.kind === "pin" ? { branch: request.branch, remote: request.remote } : undefined;
  const outcome = await advance(setting, situation, { kind: request.kind, signed, destination });
  const warnings = review.kind === "pin" ? review.secrets.map(secretProblem) : [];
  return warnings.length > 0 ? { ...outcome, warnings } : outcome;
}

export async function certifyMany(
  setting: PipelineSetting,
  dataset: string,
  request: ManySigningOptions = {},
): Promise<Outcome> {
  const { workspace } = setting;
  const situation = await look(workspace, dataset);
  const signer = request.signer ?? (await findSigner(workspace, {}));
  const names = awaitingCertificate(situation, request, signer.name);
  for (const environment of names)
    await requireEvidenceAsSigned(workspace, situation.dataset, {
      kind: "certificate",
      environment,
    });
  await requireSoundEvidence(setting, situation, names);
  const [first, ...others] = await prepareCertificates(workspace, situation, names, request);
  if (!first) return advance(setting, situation);
  await request.confirm?.([first, ...others]);
  const signed = await signReview(workspace, signer, first);
  const all = [signed];
  for (const review of others) all.push(await signReview(workspace, signer, review));
  await acceptCertificates(workspace, dataset, all);
  // The others are taken up with this one, as records that were pulled would be.
  return advance(setting, situation, { kind: "certificate", signed });
}

/** Nobody signs for evidence that does not load, or without hearing what is doubtful in it. */
async function requireSoundEvidence(
  { workspace, listener }: PipelineSetting,
  { dataset }: Situation,
  names?: readonly string[],
): Promise<void> {
  const environments = dataset.environments.filter(({ name }) => names?.includes(name) ?? true);
  const validated = await withValidatedEvidence(workspace, { ...dataset, environments });
  requireValid(validated.dataset.environments);
  for (const warning of validated.warnings)
    listener.onNotice?.(`Warning: ${describeProblem(warning)}`);
}

/** Repeating `certify` does not ask again for the waivers that this signer already gave. */
function hasCertified(
  { standing }: Situation,
  request: CheckpointRequest,
  signer: Signer,
): boolean {
  if (request.kind !== "certificate" || request.expect !== undefined) return false;
  const environment = standing.environments.find(({ name }) => name === request.environment);
  return standing.stage !== "plan" && (environment?.certifiedBy.includes(signer.name) ?? false);
}
