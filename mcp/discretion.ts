import { allCases } from "../core/dataset/cases.ts";
import { heldBackIds, isHeldBack } from "../core/results/reports.ts";
import { mentions, WITHHELD } from "../core/results/transfer.ts";
import { resolvedCases } from "../core/dataset/editing.ts";
import type { Workspace } from "../core/base/workspace.ts";
import { openValidDataset } from "../core/grading/datasets.ts";

/** The fields in which people, models or an audit may write about any case. */
const PROSE = new Set(["reason", "reasons", "notes", "detail", "doubts", "command", "why"]);

/** Dropped cases included. It refuses files that cannot be read, as they may hold a twin. */
export async function hiddenCases(workspace: Workspace, name: string): Promise<Set<string>> {
  const dataset = await openValidDataset(workspace, name);
  const resolved = [...(await resolvedCases(workspace, name))];
  return new Set([
    ...heldBackIds(dataset.plan, allCases(dataset)),
    ...resolved.filter((id) => isHeldBack(dataset.plan, id)),
  ]);
}

/** A copy without the prose that names a held-back case. */
export function discreetly(value: object, hidden: ReadonlySet<string>): unknown {
  const ids = [...hidden];
  const screened = (text: unknown): unknown =>
    typeof text === "string" && ids.some((id) => mentions(text, id)) ? WITHHELD : text;
  return JSON.parse(JSON.stringify(value), (key, member: unknown) => {
    if (!PROSE.has(key)) return member;
    return Array.isArray(member) ? member.map(screened) : screened(member);
  });
}
