import type { AuditChanges, Finding } from "../../../../schemas/audit.ts";
import type { Hash } from "../../../../schemas/primitives.ts";
import { groupBy } from "../../system/collections.ts";
import { shortHash } from "../../system/hash.ts";
import type { AuditFolder, Link } from "./chain.ts";
import { auditAt, changesIn, intactChain } from "./read.ts";

/** Some cases as they were in one state of their environment. */
export interface EarlierCases {
  environmentHash: Hash;
  cases: { caseId: string; caseHash: Hash | null }[];
}

/** What one record itself says, without those before it. */
interface Entry extends Pick<AuditChanges, "environmentHash" | "terms"> {
  link: Link;
  findings: Map<string, Finding | undefined>;
  superseded: AuditChanges["superseded"];
  before?: Entry;
}

/**
 * The findings on those cases, from the newest audit of each state. To add up an audit for each of
 * thousands of decisions would take minutes, so the next record tells how each case was ranked.
 */
export function earlierFindings(
  folder: AuditFolder,
  terms: Hash,
  wanted: readonly EarlierCases[],
): Finding[] {
  const links = folder.files.flatMap((file) => {
    const link = folder.read(file);
    return link ? { link, state: file.environmentHash } : [];
  });
  const byState = groupBy(links, ({ state }) => state);
  const successors = groupBy(links, ({ link }) => link.base);
  const entryOf = entryReader(folder);

  return wanted.flatMap(({ environmentHash, cases }) => {
    const entry = byState
      .get(shortHash(environmentHash))
      ?.map(({ link }) => entryOf(link))
      .find((it) => it?.environmentHash === environmentHash && it.terms === terms);
    if (!entry) return [];
    const next = successors.get(entry.link.id) ?? [];
    const superseded = next.flatMap(({ link }) => entryOf(link)?.superseded ?? []);
    const ranks = new Map(superseded.map((rank) => [rank.case, rank]));
    const findings = cases.flatMap(({ caseId, caseHash }) => {
      const finding = findingIn(entry, caseId);
      return finding?.caseHash === caseHash ? finding : [];
    });
    if (entry.link.base && findings.some((finding) => !ranks.has(finding.case))) {
      for (const finding of auditAt(folder, entry.link)?.audit.findings ?? [])
        ranks.set(finding.case, finding);
    }
    return findings.map((finding) => ({ ...finding, ...ranks.get(finding.case) }));
  });
}

function findingIn(newest: Entry, caseId: string): Finding | undefined {
  let entry = newest;
  while (entry.before && !entry.findings.has(caseId)) entry = entry.before;
  return entry.findings.get(caseId);
}

/** Parses each record once. */
function entryReader(folder: AuditFolder): (link: Link) => Entry | undefined {
  const entries = new Map<Hash | undefined, Entry>();

  function add(link: Link): void {
    const changes = link.base ? changesIn(link) : undefined;
    const record = changes ?? auditAt(folder, link)?.audit;
    if (!record) return;
    const { environmentHash, terms } = record;
    const findings: Entry["findings"] = new Map(record.findings.map((it) => [it.case, it]));
    for (const id of changes?.removed ?? []) findings.set(id, undefined);
    const [superseded, before] = [changes?.superseded ?? [], entries.get(link.base)];
    entries.set(link.id, { link, environmentHash, terms, findings, superseded, before });
  }

  return (newest) => {
    if (entries.has(newest.id)) return entries.get(newest.id);
    for (const link of entries.has(newest.base) ? [newest] : intactChain(folder, newest))
      if (!entries.has(link.id)) add(link);
    return entries.get(newest.id);
  };
}
