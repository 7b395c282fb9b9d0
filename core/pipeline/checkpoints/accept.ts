import canonicalize from "canonicalize";
import type { Destination } from "../../../schemas/standing.ts";
import { GroundsealError, toFailure } from "../../base/errors.ts";
import { refuseIgnoredFiles } from "../publishing/contents.ts";
import {
  authenticateText,
  certificatesOf,
  pinsOf,
  writeManifests,
  writeStatement,
  type Authentic,
  type SignedText,
} from "../../base/records.ts";
import {
  clearPendingPush,
  currentFacts,
  gatherFacts,
  writePendingPush,
} from "../standing/facts.ts";
import { readingOnce, withDatasetLock, type Workspace } from "../../base/workspace.ts";
import { environmentNamed, type Dataset } from "../../dataset/cases.ts";
import { requireFingerprinted } from "../../environments/fingerprints.ts";
import type { Publication } from "../../../schemas/publication.ts";
import { publish } from "../publishing/publish.ts";
import { hasSecretsGate } from "../publishing/secrets.ts";
import { deriveStanding, statementsInForce } from "../standing/standing.ts";
import { draftCertificate } from "./certificate.ts";
import {
  draftPin,
  draftPlanApproval,
  draftRejection,
  situationOf,
  type CheckpointKind,
  type DraftOf,
  type Situation,
} from "./claims.ts";
import { destinationOf, draftSearchedPin } from "./pin.ts";

export interface Submission {
  dataset: string;
  kind: CheckpointKind;
  signed: SignedText;
  destination?: Destination;
}

/**
 * Records a checkpoint, if a maintainer signed exactly what would be put before them now. Whoever
 * sent it is not trusted, and nothing is written until every check has passed. Safe to repeat.
 */
export function acceptStatement(opened: Workspace, submission: Submission): Promise<void> {
  const workspace = readingOnce(opened);
  const { dataset, kind, signed, destination } = submission;
  return withDatasetLock(workspace, dataset, async () => {
    const statement = await authenticateText(workspace, dataset, kind, signed);
    const situation = situationOf(await currentFacts(workspace, dataset));
    if (situation.records.statements.some(({ id }) => id === statement.id)) return;

    await requireStillTrue(workspace, situation, statement);
    if (statement.kind !== "rejection") await refuseIgnoredFiles(workspace, situation.dataset);

    if (statement.kind === "pin") {
      const { hash, manifests } = situation.dataset.snapshot;
      await writeManifests(workspace, dataset, manifests);
      const { branch, remote } = destinationOf(situation, destination);
      const push = { version: 1, hash, author: statement.signer, branch, remote } as const;
      await writePendingPush(workspace, dataset, push);
    }
    if (!addsNothing(situation, statement)) await writeStatement(workspace, signed);
    const rejectsPlan = statement.kind === "rejection" && statement.checkpoint === "plan";
    if (rejectsPlan && situation.standing.stage !== "plan") await stopWork(workspace, dataset);
  });
}

/** As `acceptStatement`, for certificates that were signed together. If one is refused, all are. */
export function acceptCertificates(
  opened: Workspace,
  dataset: string,
  certificates: readonly SignedText[],
): Promise<void> {
  const workspace = readingOnce(opened);
  return withDatasetLock(workspace, dataset, async () => {
    const situation = situationOf(await currentFacts(workspace, dataset));
    await refuseIgnoredFiles(workspace, situation.dataset);
    const accepted: SignedText[] = [];
    for (const signed of certificates) {
      const statement = await authenticateText(workspace, dataset, "certificate", signed);
      await requireStillTrue(workspace, situation, statement);
      if (!addsNothing(situation, statement)) accepted.push(signed);
    }
    for (const signed of accepted) await writeStatement(workspace, signed);
  });
}

/**
 * Temporal's cancellation takes seconds to reach a worker, and misses `run` altogether. This one
 * need not stay in force, since nothing is ordered without an approved plan.
 */
async function stopWork(workspace: Workspace, dataset: string): Promise<void> {
  const store = await workspace.store();
  const { inForce } = await store.cancellations(dataset);
  await store.cancel(dataset);
  if (!inForce) await store.liftCancellation(dataset);
}

async function requireStillTrue(
  workspace: Workspace,
  situation: Situation,
  statement: Authentic<CheckpointKind>,
): Promise<void> {
  requireSameClaims(statement, await redraft(workspace, situation, statement));
  await requireEvidenceAsSigned(workspace, situation.dataset, statement);
}

type CheckpointDraft =
  DraftOf<"plan"> | DraftOf<"certificate"> | DraftOf<"pin"> | DraftOf<"rejection">;

async function redraft(
  workspace: Workspace,
  situation: Situation,
  statement: Authentic<CheckpointKind>,
): Promise<CheckpointDraft> {
  switch (statement.kind) {
    case "plan":
      return draftPlanApproval(situation);
    case "certificate": {
      const { environment, waivers } = statement;
      const waive = waivers.map(({ gate }) => gate);
      return draftCertificate(situation, { environment, waive, reason: waivers[0]?.reason });
    }
    case "pin": {
      if (!hasSecretsGate(situation.dataset) && !statement.secrets) return draftPin(situation);
      const waiver = statement.secrets && {
        waive: ["secrets"] as const,
        reason: statement.secrets.reason,
      };
      return (await draftSearchedPin(workspace, situation, waiver ?? {})).draft;
    }
    case "rejection": {
      const { reason, checkpoint, subjects } = statement;
      const only = situation.dataset.environments.find(({ hash }) => hash === subjects.join());
      return draftRejection(situation, { reason, checkpoint, environment: only?.name });
    }
  }
}

function requireSameClaims(statement: Authentic, draft: CheckpointDraft): void {
  const claimed: Record<string, unknown> = statement;
  const expected = {
    ...draft.predicate,
    subjects: draft.subject.map(({ digest }) => digest.sha256),
  };
  const isSame = Object.entries(expected).every(
    ([name, value]) => canonicalize(value) === canonicalize(claimed[name]),
  );
  if (isSame) return;
  throw new GroundsealError(
    "changed",
    `${statement.dataset} or its records changed after they were shown for signing. Nothing was recorded.`,
    [{ kind: "reread" }],
  );
}

function addsNothing({ standing, statements }: Situation, statement: Authentic): boolean {
  if (standing.stage === "pinned") return true;
  if (statement.kind === "plan") return standing.stage !== "plan";
  if (statement.kind !== "certificate") return false;
  const environment = { name: statement.environment, hash: statement.subjects.join() };
  return certificatesOf(statements, environment, statement.terms).some(
    ({ key }) => key === statement.key,
  );
}

type Signing =
  { kind: "certificate"; environment: string } | { kind: "plan" | "pin" | "rejection" };

/** People sign what they saw, so no service that a signature vouches for may have changed since. */
export async function requireEvidenceAsSigned(
  workspace: Workspace,
  dataset: Dataset,
  signing: Signing,
): Promise<void> {
  if (signing.kind === "pin") await requireFingerprinted(workspace, dataset);
  if (signing.kind !== "certificate") return;
  await requireFingerprinted(workspace, dataset, [environmentNamed(dataset, signing.environment)]);
}

/** Commits, tags and pushes a pin, if that is still owed. A failure is kept until the next try. */
export function pushPin(workspace: Workspace, dataset: Dataset): Promise<Publication | undefined> {
  return withDatasetLock(workspace, dataset.name, async () => {
    const facts = await gatherFacts(workspace, dataset);
    const { awaitsPush, version } = deriveStanding(facts);
    const { pendingPush } = facts;
    if (!awaitsPush || !pendingPush) return undefined;
    const { author, branch, remote } = pendingPush;
    const waivedSecrets = pinsOf(statementsInForce(facts)).at(-1)?.secrets?.findings;
    const publication = await publish(workspace, dataset, {
      version,
      author,
      branch,
      remote,
      waivedSecrets,
    }).catch(async (error: unknown) => {
      await writePendingPush(workspace, dataset.name, {
        ...pendingPush,
        failure: toFailure(error),
      });
      throw error;
    });
    await clearPendingPush(workspace, dataset.name);
    return publication;
  });
}
