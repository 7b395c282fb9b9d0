import { rm } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ResolutionPreview, Resolved } from "../../../schemas/resolving.ts";
import type { Resolution } from "../../../schemas/statement.ts";
import type { AuditOptions } from "../../audit/disputes/testimony.ts";
import { GroundsealError } from "../../base/errors.ts";
import { registerMergeDriver } from "../../dataset/merging/register.ts";
import { planHash } from "../../dataset/integrity/plan.ts";
import { keepSnapshot } from "../../dataset/integrity/snapshot.ts";
import { planApproval } from "../../base/records/in-force.ts";
import { resolutionsByCase } from "../../base/records/resolutions.ts";
import { signDraft, type Signer } from "../../base/records/signing.ts";
import type { SignedText } from "../../base/records/ssh.ts";
import { writeStatement } from "../../base/records/statements.ts";
import { datasetStatus } from "../standing/status.ts";
import { unique } from "../../base/system/collections.ts";
import { datasetPath } from "../../base/workspace/layout.ts";
import {
  withDatasetLock,
  writeWorkspaceFile,
  type Workspace,
} from "../../base/workspace/workspace.ts";
import { supportRequests, type Supported } from "./evidence.ts";
import { outlookOf } from "./outlook.ts";
import { previewOf } from "./preview.ts";
import { propose, summaryOf, type Proposal } from "./proposal.ts";
import { gradeDecided, reassess } from "./reassess.ts";
import type { ResolutionRequest } from "./request.ts";
import type { RewrittenFile } from "./rewritten-files.ts";

export interface ResolveOptions extends AuditOptions {
  /** A maintainer or an auditor. */
  signer: Signer;
  /** Refuse unless the dataset, or the cases' one environment, has this hash beforehand. */
  expect?: string;
  /** Shown what is about to happen, if anything is. It stops everything by throwing. */
  review?: (preview: ResolutionPreview) => Promise<void>;
}

/** Signs resolutions in one statement, rewrites the files, regrades and audits again. All or nothing. */
export async function resolveCases(
  workspace: Workspace,
  dataset: string,
  requests: readonly ResolutionRequest[],
  options: ResolveOptions,
): Promise<Resolved> {
  const { expect, review, signer } = options;
  const supported = await supportRequests(workspace, dataset, requests);
  // Nobody waits for the lock while a person reads, so the proposal is made again under it.
  const earlier = review && (await propose(workspace, dataset, supported.requests, { expect }));
  const preview = earlier?.decisions.length ? await previewOf(workspace, earlier) : undefined;
  if (preview) await review?.(preview);

  return withDatasetLock(workspace, dataset, async () => {
    const proposal = await propose(workspace, dataset, supported.requests, { expect, earlier });
    if (earlier) requireReviewed(proposal, earlier);
    const { pending, awaitingLabels } =
      preview && proposal === earlier ? preview : await outlookOf(workspace, proposal);
    const statement = await carryOut(workspace, proposal, supported, signer);
    await registerMergeDriver(workspace.root);
    const reassessed = await reassess(workspace, proposal, options);
    // Last, since nothing is graded or resolved under a plan that waits for approval.
    if (proposal.plan) await write(workspace, proposal.plan);

    const { hash, next } = await datasetStatus(workspace, dataset);
    if (awaitingLabels > 0)
      next.unshift({ command: `groundseal labels ${dataset}`, why: "see what needs a label" });
    return {
      ...summaryOf(proposal),
      hash,
      statement,
      pending,
      awaitingLabels,
      ...reassessed,
      next,
    };
  });
}

function write(workspace: Workspace, { path, bytes }: RewrittenFile): Promise<void> {
  return bytes ? writeWorkspaceFile(workspace, path, bytes) : rm(join(workspace.root, path));
}

function resolutionsOf({ decisions }: Proposal): Resolution[] {
  return decisions.map(({ resolution }) => resolution);
}

/** People sign what they saw. Other cases may have changed meanwhile; these may not. */
function requireReviewed(proposal: Proposal, reviewed: Proposal): void {
  const [now, seen] = [resolutionsOf(proposal), resolutionsOf(reviewed)];
  if (now.length === 0 || isDeepStrictEqual(now, seen)) return;
  throw new GroundsealError(
    "changed",
    "a case changed while its resolution was being read. Nothing was signed.",
    "Repeat the command to see it as it is now.",
  );
}

/**
 * The statement goes before the files: a crash then leaves a resolution that does not hold yet and
 * that the same command completes, never a changed truth that nobody signed.
 */
async function carryOut(
  workspace: Workspace,
  proposal: Proposal,
  { documents }: Supported,
  signer: Signer,
): Promise<string | null> {
  if (proposal.decisions.length === 0) return null;
  const signed = await sign(workspace, proposal, signer);
  await keepSnapshot(await workspace.store(), proposal.dataset.snapshot);
  // Flips count from the last grading, so there has to be one.
  await gradeDecided(workspace, proposal.dataset, proposal.affected);

  const cited = resolutionsOf(proposal).flatMap(({ evidence }) => evidence);
  for (const [path, bytes] of documents) {
    if (cited.some((evidence) => evidence.kind === "file" && evidence.path === path))
      await writeWorkspaceFile(workspace, path, bytes);
  }
  const statement = signed ? await writeStatement(workspace, signed) : null;
  for (const file of proposal.files) await write(workspace, file);
  return statement;
}

async function sign(
  workspace: Workspace,
  { dataset, statements, version, environments, decisions }: Proposal,
  signer: Signer,
): Promise<SignedText | undefined> {
  const unsigned = decisions.filter(({ isSigned }) => !isSigned);
  if (unsigned.length === 0) return undefined;
  const approval = planApproval(statements, planHash(dataset.snapshot));
  const subject = environments.map(({ name, hash }) => ({
    name: datasetPath(dataset.name, name),
    digest: { sha256: hash },
  }));
  const histories = resolutionsByCase(statements);
  const earlier = unsigned.flatMap(({ resolution }) => histories.get(resolution.case) ?? []);
  const predicate = {
    kind: "resolution",
    checkpoint: "certify",
    dataset: dataset.name,
    version,
    follows: approval ? [approval.id] : [],
    seen: unique(earlier.map(({ statement }) => statement)),
    resolutions: unsigned.map(({ resolution }) => resolution),
  };
  return signDraft(workspace, signer, { subject, predicate }, ["maintainer", "auditor"]);
}
