import { groupBy } from "../../base/values.ts";
import type { PlacedCase } from "./dataset.ts";

const known = new WeakMap<readonly PlacedCase[], readonly PlacedCase[][]>();

/** The cases that set the same task as another, a group for each task. Twins are meant to. */
export function sameTasks(cases: readonly PlacedCase[]): readonly PlacedCase[][] {
  const groups = known.get(cases) ?? groupRepeated(cases);
  known.set(cases, groups);
  return groups;
}

function groupRepeated(cases: readonly PlacedCase[]): PlacedCase[][] {
  const originals = cases.filter(({ content }) => content.twinOf === undefined);
  // Most tasks occur once, and need no list of their own.
  const [seen, repeated] = [new Set<string>(), new Set<string>()];
  for (const { taskHash } of originals)
    if (seen.size === seen.add(taskHash).size) repeated.add(taskHash);
  if (repeated.size === 0) return [];
  const members = originals.filter(({ taskHash }) => repeated.has(taskHash));
  return [...groupBy(members, ({ taskHash }) => taskHash).values()];
}
