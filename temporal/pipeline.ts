import {
  acceptCertificates,
  awaitingCertificate,
  currentFacts,
  deriveStanding,
  finishSubmissions,
  gatherFacts,
  prepareCertificates,
  prepareReview,
  refuseIgnoredFiles,
  requireEvidenceAsSigned,
  signReview,
  situationOf,
  submitStatement,
  type CertificateRequest,
  type CertificateReviews,
  type CertificatesRequest,
  type CheckpointRequest,
  type RejectionRequest,
  type Review,
  type Situation,
} from "../core/pipeline/certifying.ts";
import { requireValid } from "../core/dataset/cases.ts";
import { secretProblem } from "../core/dataset/wording.ts";
import { withValidatedEvidence } from "../core/grading/datasets.ts";
import { describeProblem, fromFailure, messageOf, toFailure } from "../core/base/errors.ts";
import { refreshFingerprints } from "../core/environments/fingerprints.ts";
import { keepSnapshot, provisionalSnapshot } from "../core/dataset/integrity.ts";
import { requireJudge, type TestRequest } from "../core/grading/judges.ts";
import { checkPrediction } from "../core/grading/grades.ts";
import { findSigner, readRecords, type Signer } from "../core/base/records.ts";
import { getJson, putJson } from "../core/base/store.ts";
import { sum } from "../core/base/values.ts";
import type { Workspace } from "../core/base/workspace.ts";
import { Grading } from "../schemas/grading.ts";
import type { JudgeTest } from "../schemas/judge-test.ts";
import type { Outcome } from "../schemas/outcome.ts";
import type { Judged, JudgeOrder, Reply, SignedText } from "../schemas/pipeline.ts";
import { Publication } from "../schemas/publication.ts";
import type { RunsMade } from "../schemas/running.ts";
import type { PushWaiver } from "../schemas/secrets.ts";
import type { Destination } from "../schemas/standing.ts";
import { withRunProgress } from "./run-progress.ts";
import type { Listener } from "./link.ts";
import { linkOnDemand, type LinkSource } from "./link-source.ts";
import { runDataset, type RunOptions } from "./run.ts";
import { advanceWithoutServer, hasNoServer } from "./without-server.ts";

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

/** Each call carries the pipeline to its next wait. Temporal starts at the first that needs it. */
export interface Pipeline {
  start(dataset: string): Promise<Outcome>;
  approvePlan(dataset: string, options?: SigningOptions): Promise<Outcome>;
  certify(dataset: string, options: SigningOptions & CertificateRequest): Promise<Outcome>;
  certifyMany(dataset: string, options?: ManySigningOptions): Promise<Outcome>;
  approvePush(
    dataset: string,
    options?: SigningOptions & Destination & PushWaiver,
  ): Promise<Outcome>;
  reject(dataset: string, options: SigningOptions & RejectionRequest): Promise<Outcome>;
  /** Verifies a dataset, then makes the runs that it lacks. `reference` is `D` or `D@vN`. */
  run(reference: string, options?: RunOptions): Promise<RunsMade>;
  /** What `grade` needs to ask a judge for missing verdicts. */
  fetchVerdicts(order: JudgeOrder): Promise<Judged>;
  /** Asks a judge about labelled examples, and notes that it has met them. */
  testJudge(request: TestRequest): Promise<JudgeTest>;
  close(): Promise<void>;
}

export function openPipeline(
  workspace: Workspace,
  listener: Listener = {},
  { connect, close }: LinkSource = linkOnDemand(workspace, listener),
): Pipeline {
  async function move(situation: Situation, signature?: Submitted): Promise<Outcome> {
    const { dataset, stage, environments } = situation.standing;
    const asksForRuns = signature === undefined || signature.kind === "plan";
    if (asksForRuns) await (await workspace.store()).liftCancellation(dataset);
    const mayRun = stage !== "plan" || signature?.kind === "plan";
    const total = mayRun ? sum(environments.map(({ missingRuns }) => missingRuns)) : 0;
    if (total === 0) return outcomeOf(workspace, situation, await send(situation, signature));
    // A rejection of the plan stops the runs, and the outcome shows it.
    const isStopExplained = async (): Promise<boolean> =>
      deriveStanding(await currentFacts(workspace, dataset)).stage === "plan";
    const { value } = await withRunProgress(
      workspace,
      { dataset, total, isStopExplained },
      listener,
      () => send(situation, signature, true),
    );
    return outcomeOf(workspace, situation, value);
  }

  async function send(
    situation: Situation,
    signature?: Submitted,
    isQuiet = false,
  ): Promise<Reply> {
    // A certificate or a rejection need not wait for work that another process is doing.
    const isAside = signature?.kind === "certificate" || signature?.kind === "rejection";
    const { dataset } = situation;
    await finishSubmissions(workspace, dataset.name);
    if (!signature || !(await hasNoServer(workspace)))
      return sendToWorkflow(situation, signature, { isAside, isQuiet });

    await keepSnapshot(await workspace.store(), dataset.snapshot);
    await submitStatement(workspace, { dataset: dataset.name, ...signature });
    const reply = await advanceWithoutServer(workspace, situation, { ...listener, isAside });
    return reply ?? sendToWorkflow(situation, undefined, { isAside, isQuiet });
  }

  async function sendToWorkflow(
    { dataset, standing }: Situation,
    signature: Submitted | undefined,
    { isAside, isQuiet }: { isAside: boolean; isQuiet: boolean },
  ): Promise<Reply> {
    const store = await workspace.store();
    const [link, { sendUpdate }, { advance, CHECKPOINTS }] = await Promise.all([
      connect(),
      import("./send.ts"),
      import("../workflows/messages.ts"),
      keepSnapshot(store, dataset.snapshot),
    ]);
    const target = { dataset: dataset.name, version: standing.version };
    const request = { snapshot: standing.hash, waits: (await link.tryToWork()) || !isAside };
    const reply = signature
      ? sendUpdate(link, workspace, target, CHECKPOINTS[signature.kind], {
          ...request,
          statement: await putJson(store, signature.signed),
          destination: signature.destination,
        })
      : sendUpdate(link, workspace, target, advance, request);
    return link.seeThrough(reply, { isQuiet });
  }

  async function look(dataset: string): Promise<Situation> {
    const situation = situationOf(await currentFacts(workspace, dataset));
    await refuseIgnoredFiles(workspace, situation.dataset);
    return situation;
  }

  /** Takes up changes in remote evidence, as `look` takes up those in files. */
  async function lookAfresh(dataset: string): Promise<Situation> {
    const situation = await look(dataset);
    const notices = await refreshFingerprints(workspace, situation.dataset).catch(
      (error: unknown) => {
        // A plan can be read without the service. Nothing after it goes on without a fingerprint.
        if (situation.standing.stage !== "plan" || toFailure(error).code !== "outage") throw error;
        return [`Warning: ${messageOf(error)}`];
      },
    );
    for (const notice of notices) listener.onNotice?.(notice);
    return notices.length > 0 ? look(dataset) : situation;
  }

  /** Nobody signs for evidence that does not load, or without hearing what is doubtful in it. */
  async function requireSoundEvidence(
    { dataset }: Situation,
    names?: readonly string[],
  ): Promise<void> {
    const environments = dataset.environments.filter(({ name }) => names?.includes(name) ?? true);
    const validated = await withValidatedEvidence(workspace, { ...dataset, environments });
    requireValid(validated.dataset.environments);
    for (const warning of validated.warnings)
      listener.onNotice?.(`Warning: ${describeProblem(warning)}`);
  }

  async function sign(
    dataset: string,
    request: CheckpointRequest & SigningOptions,
  ): Promise<Outcome> {
    const situation = await (request.kind === "plan" ? lookAfresh(dataset) : look(dataset));
    if (request.kind === "plan") requireRunnable(situation);
    const signer = request.signer ?? (await findSigner(workspace, {}));
    await requireEvidenceAsSigned(workspace, situation.dataset, request);
    if (hasCertified(situation, request, signer)) return move(situation);
    if (request.kind === "plan") await requireSoundEvidence(situation);
    if (request.kind === "certificate")
      await requireSoundEvidence(situation, [request.environment]);
    const review = await prepareReview(workspace, situation, request);
    await request.confirm?.(review);
    const signed = await signReview(workspace, signer, review);
    const destination =
      request.kind === "pin" ? { branch: request.branch, remote: request.remote } : undefined;
    const outcome = await move(situation, { kind: request.kind, signed, destination });
    const warnings = review.kind === "pin" ? review.secrets.map(secretProblem) : [];
    return warnings.length > 0 ? { ...outcome, warnings } : outcome;
  }

  async function certifyMany(dataset: string, request: ManySigningOptions = {}): Promise<Outcome> {
    const situation = await look(dataset);
    const signer = request.signer ?? (await findSigner(workspace, {}));
    const names = awaitingCertificate(situation, request, signer.name);
    for (const environment of names)
      await requireEvidenceAsSigned(workspace, situation.dataset, {
        kind: "certificate",
        environment,
      });
    await requireSoundEvidence(situation, names);
    const [first, ...others] = await prepareCertificates(workspace, situation, names, request);
    if (!first) return move(situation);
    await request.confirm?.([first, ...others]);
    const signed = await signReview(workspace, signer, first);
    const all = [signed];
    for (const review of others) all.push(await signReview(workspace, signer, review));
    await acceptCertificates(workspace, dataset, all);
    // The others are taken up with this one, as records that were pulled would be.
    return move(situation, { kind: "certificate", signed, destination: undefined });
  }

  return {
    async start(dataset) {
      const situation = await lookAfresh(dataset);
      requireRunnable(situation);
      const { dataset: validated, warnings } = await withValidatedEvidence(
        workspace,
        situation.dataset,
      );
      const outcome = await move(situation);
      requireValid(validated.environments);
      if (outcome.stage === "plan") return { ...outcome, warnings };
      // Read anew: the workflow may have finished recording an approval that a crash interrupted.
      const { statements } = await readRecords(workspace, dataset);
      const snapshot = provisionalSnapshot(validated.snapshot, statements);
      const prediction = await checkPrediction(workspace, { ...situation.dataset, snapshot });
      return { ...outcome, warnings, ...(prediction && { prediction }) };
    },
    approvePlan: (dataset, options) => sign(dataset, { ...options, kind: "plan" }),
    certify: (dataset, options) => sign(dataset, { ...options, kind: "certificate" }),
    certifyMany,
    approvePush: (dataset, options) => sign(dataset, { ...options, kind: "pin" }),
    reject: (dataset, options) => sign(dataset, { ...options, kind: "rejection" }),
    run: (reference, options = {}) =>
      runDataset(workspace, reference, options, { listener, connect }),
    fetchVerdicts: async (order) =>
      (await import("./judging.ts")).fetchVerdicts(workspace, order, { listener, connect }),
    testJudge: async (request) =>
      (await import("./judging.ts")).testJudge(workspace, request, connect),
    close,
  };
}

interface Submitted {
  kind: CheckpointRequest["kind"];
  signed: SignedText;
  destination: Destination | undefined;
}

/** A variant or judge that cannot be used must not be left out of an audit in silence. */
function requireRunnable({ standing: { cannotRun, stage }, judge, dataset }: Situation): void {
  if (stage === "push" || stage === "pinned") return;
  if (cannotRun) throw fromFailure(cannotRun);
  if (judge) requireJudge(judge, dataset.environments);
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

async function outcomeOf(
  workspace: Workspace,
  { dataset }: Situation,
  reply: Reply,
): Promise<Outcome> {
  if (reply.failure) throw fromFailure(reply.failure);
  const store = await workspace.store();
  const gradings = await Promise.all(reply.gradings.map((hash) => getJson(store, hash, Grading)));
  const mayHaveChanged = dataset.environments.some(({ briefs }) => briefs.length > 0);
  const facts = mayHaveChanged
    ? currentFacts(workspace, dataset.name)
    : gatherFacts(workspace, dataset);
  return {
    ...deriveStanding(await facts),
    flips: gradings.flatMap(({ flips }) => flips),
    ...(reply.publication && { publication: await getJson(store, reply.publication, Publication) }),
  };
}
