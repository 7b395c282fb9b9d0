import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ResolutionPreview, Resolved } from "../../../schemas/resolving.ts";
import type { Resolution } from "../../../schemas/statement.ts";
import {
  auditEnvironment,
  disputesOf,
  listDisputesIn,
  type AuditOptions,
} from "../../audit/disputes.ts";
import { GroundsealError } from "../../base/errors.ts";
import { registerMergeDriver } from "../../dataset/editing.ts";
import { keepSnapshot, planHash } from "../../dataset/integrity.ts";
import {
  planApproval,
  readRecords,
  resolutionsByCase,
  signDraft,
  writeStatement,
  type SignedText,
  type Signer,
} from "../../base/records.ts";
import { datasetStatus } from "../standing/status.ts";
import { unique } from "../../base/values.ts";
import {
  datasetPath,
  readingOnce,
  remembering,
  withDatasetLock,
  writeWorkspaceFile,
  type Workspace,
} from "../../base/workspace.ts";
import { supportRequests, type Supported } from "./evidence.ts";
import { assess, previewOf, runsStamp, type Assessment } from "./preview.ts";
import { propose, summaryOf, type Proposal } from "./proposal.ts";
import type { ResolutionRequest } from "./request.ts";
import { withFiles, type RewrittenFile } from "./rewritten-files.ts";
import { environmentNamed, isWithheld } from "../../dataset/cases.ts";
import { sealResolution } from "./seal-resolution.ts";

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
  opened: Workspace,
  dataset: string,
  requests: readonly ResolutionRequest[],
  options: ResolveOptions,
): Promise<Resolved> {
  const workspace = readingOnce(remembering(opened));
  const { expect, review, signer } = options;
  stampRunsAhead(workspace, dataset);
  const supported = await supportRequests(workspace, dataset, requests);
  // Nobody waits for the lock while a person reads, so the proposal is made again under it.
  const earlier = review && (await propose(workspace, dataset, supported.requests, { expect }));
  const shown = earlier?.decisions.length ? await assess(workspace, earlier) : undefined;
  if (earlier && shown) await review(previewOf(earlier, shown));

  return withDatasetLock(workspace, dataset, async () => {
    const proposal = await propose(workspace, dataset, supported.requests, { expect, earlier });
    if (earlier) requireReviewed(proposal, earlier);
    const stands = proposal === earlier && shown?.stamp === (await runsStamp(workspace, proposal));
    const assessment = stands ? shown : await assess(workspace, proposal);
    const statement = await carryOut(workspace, proposal, assessment, supported, signer);
    await registerMergeDriver(workspace.root);
    const environments = await auditAgain(workspace, proposal, options);
    await (await workspace.store()).setBaselines(dataset, assessment.baselines.after);
    // Last, since nothing is graded or resolved under a plan that waits for approval.
    if (proposal.plan) await write(workspace, proposal.plan);

    const { hash, next } = await statusAfter(workspace, proposal);
    return { ...summaryOf(proposal), hash, statement, ...assessment.effects, environments, next };
  });
}

/** The audit will need this, which can go on while cases are parsed. It meets any failure itself. */
function stampRunsAhead(workspace: Workspace, dataset: string): void {
  // A refusal leaves a clone without a store as it was.
  if (!existsSync(workspace.stateFolder)) return;
  workspace
    .store()
    .then((store) => store.runsStamp(dataset, { ahead: true }))
    .catch(() => undefined);
}

/** Where external evidence is not here, the next steps are for whoever holds it. */
async function statusAfter(
  workspace: Workspace,
  { after, plan }: Proposal,
): Promise<Pick<Resolved, "hash" | "next">> {
  const { name, snapshot } = after;
  if (snapshot.outside.absent.size === 0) return datasetStatus(workspace, name);
  const { hash } = withFiles(snapshot, plan ? [plan] : []);
  return { hash, next: [{ command: `groundseal disputes ${name}`, why: "see what is left" }] };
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
    [{ kind: "reread" }],
  );
}

/**
 * The statement goes before the files: a crash then leaves a resolution that does not hold yet and
 * that the same command completes, never a changed truth that nobody signed.
 */
async function carryOut(
  workspace: Workspace,
  proposal: Proposal,
  { baselines }: Assessment,
  { documents }: Supported,
  signer: Signer,
): Promise<string | null> {
  if (proposal.decisions.length === 0) return null;
  const signed = await sign(workspace, proposal, signer);
  const store = await workspace.store();
  for (const sealer of proposal.sealers.values()) await sealer.save();
  await keepSnapshot(store, proposal.dataset.snapshot);
  // So that a crash loses no flip: the next grading counts from here.
  await store.setBaselines(proposal.dataset.name, baselines.before);

  const cited = resolutionsOf(proposal).flatMap(({ evidence }) => evidence);
  for (const [path, bytes] of documents) {
    if (cited.some((evidence) => evidence.kind === "file" && evidence.path === path))
      await writeWorkspaceFile(workspace, path, bytes);
  }
  const statement = signed ? await writeStatement(workspace, signed) : null;
  for (const file of proposal.files) await write(workspace, file);
  return statement;
}

async function auditAgain(
  workspace: Workspace,
  { after, environments }: Proposal,
  options: AuditOptions,
): Promise<Resolved["environments"]> {
  const { statements } = await readRecords(workspace, after.name);
  await keepSnapshot(await workspace.store(), after.snapshot);
  const audited: Resolved["environments"] = [];
  for (const { name } of environments) {
    const environment = environmentNamed(after, name);
    // Whoever holds what is withheld audits again. Until then, the last audit's findings stand.
    const reading = { workspace, dataset: after, statements };
    const disputes = isWithheld(environment)
      ? (await listDisputesIn(reading, { environment: name })).disputes
      : disputesOf(
          await auditEnvironment(workspace, after, environment, options),
          statements,
          after.plan,
          ["open"],
        );
    const open = disputes.filter(({ state, kind }) => state === "open" && kind !== "spot-check");
    audited.push({ name, hash: environment.hash, openDisputes: open.length });
  }
  return audited;
}

async function sign(
  workspace: Workspace,
  { dataset, statements, version, environments, decisions, sealers, earlier }: Proposal,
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
  const seen = unsigned.flatMap(({ resolution }) => histories.get(resolution.case) ?? []);
  const predicate = {
    kind: "resolution",
    checkpoint: "certify",
    dataset: dataset.name,
    version,
    follows: approval ? [approval.id] : [],
    seen: unique(seen.map(({ statement }) => statement)),
    resolutions: unsigned.map(({ resolution, placed }) => {
      const sealer = sealers.get(resolution.environment);
      return sealer ? sealResolution(sealer, resolution, placed?.content) : resolution;
    }),
    earlier,
  };
  return signDraft(workspace, signer, { subject, predicate }, ["maintainer", "auditor"]);
}
