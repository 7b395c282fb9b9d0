import {
  discreet,
  discreetOnCase,
  heldBackOf,
  isHeldBack,
  type HeldBackCases,
} from "../core/results/reports.ts";
import { resolvedCases } from "../core/dataset/editing.ts";
import type { Workspace } from "../core/base/workspace.ts";
import { openValidDataset } from "../core/grading/datasets.ts";

/** The fields in which people, models or an audit may write about any case. */
const PROSE = new Set(["reason", "reasons", "notes", "detail", "doubts", "command", "why"]);

/** Dropped cases included. It refuses files that cannot be read, as they may hold a twin. */
export async function hiddenCases(workspace: Workspace, name: string): Promise<HeldBackCases> {
  const dataset = await openValidDataset(workspace, name);
  const resolved = [...(await resolvedCases(workspace, name))];
  const { hidden, unknownIds } = await heldBackOf(workspace, dataset);
  const dropped = resolved.filter((id) => isHeldBack(dataset.plan, id));
  return { hidden: new Set([...hidden, ...dropped]), unknownIds };
}

/** A copy without the prose that names a held-back case. */
export function discreetly(value: object, hidden: ReadonlySet<string>): unknown {
  function screen(this: object, key: string, member: unknown): unknown {
    if (!PROSE.has(key)) return member;
    const check = "case" in this ? discreetOnCase : discreet;
    const screened = (text: unknown): unknown =>
      typeof text === "string" ? check(text, hidden) : text;
    return Array.isArray(member) ? member.map(screened) : screened(member);
  }
  return JSON.parse(JSON.stringify(value), screen);
}
