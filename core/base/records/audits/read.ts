import { AuditChanges, type Audit } from "../../../../schemas/audit.ts";
import type { Hash } from "../../../../schemas/primitives.ts";
import { GroundsealError, messageOf } from "../../errors.ts";
import { shortHash } from "../../system/hash.ts";
import { parseJsonAs } from "../../system/json.ts";
import { SEAL_PREFIX } from "../sealed-values.ts";
import type { AuditFolder, Link } from "./chain.ts";
import { withChanges } from "./changes.ts";
import { parseWhole } from "./whole.ts";

export interface RecordedAudit extends Audit {
  id: Hash;
}

/** An audit as it is written, with any seals still in it. */
export interface WrittenAudit {
  audit: RecordedAudit;
  hasSeals: boolean;
}

/**
 * By folder, the last whole record and the last sum of changes. They are found by the hashes of
 * files that were read just now, so they never go stale.
 */
const kept = { wholes: new Map<string, WrittenAudit>(), sums: new Map<string, WrittenAudit>() };

/** Nothing if the record is of no known format. Refuses one whose chain is broken. */
export function auditAt(folder: AuditFolder, newest: Link): WrittenAudit | undefined {
  if (!newest.base) return wholeAudit(folder, newest);
  const [first = newest, ...later] = intactChain(folder, newest);
  const last = kept.sums.get(folder.path);
  if (last?.audit.id === newest.id) return last;
  const whole = wholeAudit(folder, first);
  if (!whole) throw unreadable(first, "it is no audit");
  const chain = later.map(changesIn);
  try {
    const hasSeals =
      whole.hasSeals || later.some(({ readBytes }) => readBytes().includes(SEAL_PREFIX));
    const sum = { audit: { ...withChanges(whole.audit, chain), id: newest.id }, hasSeals };
    kept.sums.set(folder.path, sum);
    return sum;
  } catch (error) {
    throw unreadable(newest, `its changes do not fit the records before it: ${messageOf(error)}`);
  }
}

function wholeAudit({ path }: AuditFolder, { id, readBytes }: Link): WrittenAudit | undefined {
  if (kept.wholes.get(path)?.audit.id === id) return kept.wholes.get(path);
  kept.wholes.delete(path);
  kept.sums.delete(path);
  const bytes = readBytes();
  const audit = parseWhole(bytes);
  if (audit)
    kept.wholes.set(path, { audit: { ...audit, id }, hasSeals: bytes.includes(SEAL_PREFIX) });
  return kept.wholes.get(path);
}

/** Saves reading back what this process has just written. */
export function keepWritten({ path }: AuditFolder, written: WrittenAudit, isWhole: boolean): void {
  kept.sums.delete(path);
  (isWhole ? kept.wholes : kept.sums).set(path, written);
}

export function changesIn(link: Link): AuditChanges {
  const changes = parseJsonAs(link.readBytes().toString(), AuditChanges);
  if (!changes) throw unreadable(link, "it is no record of changes");
  return changes;
}

/** Oldest first. An older audit in place of a broken one would show old disputes as today's. */
export function intactChain(folder: AuditFolder, newest: Link): Link[] {
  const { links, lost } = folder.chainTo(newest);
  if (!lost) return links;
  const { path } = links[0] ?? newest;
  const altered = folder.files.find(({ id }) => lost.startsWith(id));
  const what = altered
    ? `${altered.path}, which was altered`
    : `a record that is missing (*-${shortHash(lost)}.json)`;
  const later = links.slice(1).map((link) => `  so does ${link.path}`);
  throw new GroundsealError(
    "changed",
    [`the audit record ${path} builds on ${what}.`, ...later].join("\n"),
    `Restore it with \`git restore ${folder.path}\`, or from the commit or clone that has it. ` +
      "If it is lost, move away these records that build on it, and run `groundseal start` where the runs are.",
    links.map((link) => ({
      code: "record-missing",
      path: link.path,
      message: `builds on ${what}`,
    })),
  );
}

function unreadable({ path }: Link, why: string): GroundsealError {
  const hint = "If a later release of groundseal wrote it, upgrade.";
  return new GroundsealError("invalid-input", `${path} cannot be read: ${why}.`, hint);
}
