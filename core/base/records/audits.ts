import { createHash } from "node:crypto";
import type { Audit, AuditChanges, Finding } from "../../../schemas/audit.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { unique } from "../system/collections.ts";
import { giveTurn } from "../system/turns.ts";
import { readOnce } from "../workspace/read-once.ts";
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
import { formatWhole } from "./audits/whole.ts";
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
  const newest = newestIn(await readAuditFolder(workspace, dataset, environment), state);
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
  const folder = await readAuditFolder(workspace, dataset, environment);
  return unsealed(workspace, dataset, earlierFindings(folder, terms, wanted));
}

/** Whether the record is intact, and so is every one that it builds on. */
export async function hasAudit(
  workspace: Workspace,
  dataset: string,
  environment: string,
  id: Hash,
): Promise<boolean> {
  const folder = await readAuditFolder(workspace, dataset, environment);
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
  const folder = await readAuditFolder(workspace, dataset, environment);
  const newest = ids.flatMap((id) => folder.find(id) ?? []);
  return unique(newest.flatMap((link) => intactChain(folder, link)).map(({ path }) => path));
}

function readAuditFolder(
  workspace: Workspace,
  dataset: string,
  environment: string,
): Promise<AuditFolder> {
  return readOnce(workspace, ["audits", dataset, environment], () =>
    openAuditFolder(workspace, dataset, environment),
  );
}

/** Records what changed since the newest audit, or the whole audit if most of it did. */
export async function writeAudit(workspace: Workspace, audit: Audit): Promise<RecordedAudit> {
  const folder = await openAuditFolder(workspace, audit.dataset, audit.environment);
  const changes = asChanges(folder, audit);
  const hasher = createHash("sha256");
  const parts: Buffer[] = [];
  let hasSeals = changes?.buildsOnSeals ?? false;
  for (const text of changes ? [changes.text] : formatWhole(audit)) {
    const bytes = Buffer.from(text);
    hasher.update(bytes);
    parts.push(bytes);
    hasSeals ||= text.includes(SEAL_PREFIX);
    await giveTurn();
  }
  const recorded = { ...audit, id: hasher.digest("hex") };
  const name = nextName(folder, audit.environmentHash, recorded.id);
  await writeWorkspaceFile(workspace, `${folder.path}/${name}`, parts);
  keepWritten(folder, { audit: recorded, hasSeals }, !changes);
  return recorded;
}

function asChanges(
  folder: AuditFolder,
  audit: Audit,
): { text: string; buildsOnSeals: boolean } | undefined {
  const base = newestIn(folder);
  const changes = base && changesBetween(base.link.id, base.audit, audit);
  if (!changes) return undefined;
  const [whole = base.link] = intactChain(folder, base.link);
  const text = formatChanges(changes, Math.max(SMALL_CHANGE, whole.size / 2));
  return text === undefined ? undefined : { text, buildsOnSeals: base.hasSeals };
}

/** One item of each list on a line. Nothing if it would be longer than `most`. */
function formatChanges(changes: AuditChanges, most: number): string | undefined {
  const { edits, superseded, findings, ...head } = changes;
  let text = JSON.stringify(head, null, 2).slice(0, -2);
  for (const [name, items] of Object.entries({ edits, superseded, findings })) {
    text += `,\n  "${name}": [`;
    for (const [at, item] of items.entries()) {
      text += `${at === 0 ? "" : ","}\n    ${JSON.stringify(item)}`;
      if (text.length > most) return undefined;
    }
    text += "\n  ]";
  }
  return `${text}\n}\n`;
}
