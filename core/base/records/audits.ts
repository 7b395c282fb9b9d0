import type { Audit, AuditChanges, Finding } from "../../../schemas/audit.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { unique } from "../system/collections.ts";
import { sha256 } from "../system/hash.ts";
import { writeWorkspaceFile, type Workspace } from "../workspace/workspace.ts";
import { nextName, openAuditFolder, type AuditFolder, type Link } from "./audits/chain.ts";
import { changesBetween } from "./audits/changes.ts";
import { earlierFindings, type EarlierCases } from "./audits/earlier-findings.ts";
import {
  auditAt,
  intactChain,
  keepWritten,
  type RecordedAudit,
  type WrittenAudit,
} from "./audits/read.ts";
import { SEAL_PREFIX, unseal, valuesBesideEvidence } from "./sealed-values.ts";

/** Changes up to this size are always recorded as such. */
const SMALL_CHANGE = 16 * 1024;

export type { RecordedAudit };

type State = Pick<Audit, "environmentHash" | "terms">;

/** The newest audit of an environment, or the newest of one state of it. Never change it. */
export async function newestAudit(
  workspace: Workspace,
  dataset: string,
  environment: string,
  state?: State,
): Promise<RecordedAudit | undefined> {
  const newest = newestIn(await openAuditFolder(workspace, dataset, environment), state);
  return newest?.hasSeals ? unsealed(workspace, dataset, newest.audit) : newest?.audit;
}

/** An edited record no longer matches its name, and is passed over. */
function newestIn(folder: AuditFolder, state?: State): (WrittenAudit & { link: Link }) | undefined {
  for (const file of folder.files) {
    if (state && !state.environmentHash.startsWith(file.environmentHash)) continue;
    const link = folder.read(file);
    const written = link && auditAt(folder, link);
    if (!written) continue;
    const { environmentHash, terms } = written.audit;
    if (!state || (environmentHash === state.environmentHash && terms === state.terms))
      return { ...written, link };
  }
  return undefined;
}

async function unsealed<Data>(workspace: Workspace, dataset: string, data: Data): Promise<Data> {
  return (await unseal(data, valuesBesideEvidence(workspace, dataset))).data;
}

/** The findings on some cases in earlier states of their environment, under these terms. */
export async function findingsAsTheyStood(
  workspace: Workspace,
  dataset: string,
  environment: string,
  terms: Hash,
  wanted: readonly EarlierCases[],
): Promise<Finding[]> {
  if (wanted.length === 0) return [];
  const folder = await openAuditFolder(workspace, dataset, environment);
  return unsealed(workspace, dataset, earlierFindings(folder, terms, wanted));
}

/** Whether the record is intact, and so is every one that it builds on. */
export async function hasAudit(
  workspace: Workspace,
  dataset: string,
  environment: string,
  id: Hash,
): Promise<boolean> {
  const folder = await openAuditFolder(workspace, dataset, environment);
  const link = folder.find(id);
  return link !== undefined && !folder.chainTo(link).lost;
}

/** The files that these audits are read from. */
export async function auditPaths(
  workspace: Workspace,
  dataset: string,
  environment: string,
  ids: readonly Hash[],
): Promise<string[]> {
  const folder = await openAuditFolder(workspace, dataset, environment);
  const newest = ids.flatMap((id) => folder.find(id) ?? []);
  return unique(newest.flatMap((link) => intactChain(folder, link)).map(({ path }) => path));
}

/** Records what changed since the newest audit, or the whole audit if most of it did. */
export async function writeAudit(workspace: Workspace, audit: Audit): Promise<RecordedAudit> {
  const folder = await openAuditFolder(workspace, audit.dataset, audit.environment);
  const changes = asChanges(folder, audit);
  const text = changes ?? formatAudit(audit);
  const id = sha256(text);
  const path = `${folder.path}/${nextName(folder, audit.environmentHash, id)}`;
  await writeWorkspaceFile(workspace, path, text);
  const recorded = { ...audit, id };
  const hasSeals = text.includes(SEAL_PREFIX) || (!!changes && !!newestIn(folder)?.hasSeals);
  keepWritten(folder, { audit: recorded, hasSeals }, !changes);
  return recorded;
}

function asChanges(folder: AuditFolder, audit: Audit): string | undefined {
  const base = newestIn(folder);
  const changes = base && changesBetween(base.link.id, base.audit, audit);
  if (!changes) return undefined;
  const [whole = base.link] = intactChain(folder, base.link);
  const text = formatChanges(changes);
  return text.length <= Math.max(SMALL_CHANGE, whole.bytes.length / 2) ? text : undefined;
}

function formatAudit({ tasks = [], votes, findings, ...summary }: Audit): string {
  return format(summary, { tasks, ...(votes && { votes }) }, { findings });
}

function formatChanges({ edits, removed, superseded, findings, ...head }: AuditChanges): string {
  return format(head, { removed }, { edits, superseded, findings });
}

/** One item of each list on a line: small, and easy to search and to compare. */
function format(head: object, oneLiners: object, lists: Record<string, object[]>): string {
  const members = [
    JSON.stringify(head, null, 2).slice(0, -2),
    ...Object.entries(oneLiners).map(([name, value]) => `  "${name}": ${JSON.stringify(value)}`),
    ...Object.entries(lists).map(
      ([name, items]) =>
        `  "${name}": [${items.map((item) => `\n    ${JSON.stringify(item)}`).join(",")}\n  ]`,
    ),
  ];
  return `${members.join(",\n")}\n}\n`;
}
