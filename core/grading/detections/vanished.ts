import { jsonText } from "../../base/data.ts";
import type { Event } from "./event-id.ts";

/**
 * The rows that are in `before`, and not in `after` in any form. Each new row is taken for an old
 * one that has changed, so no more vanish than the result shrinks by: those least like the new ones.
 */
export function vanished(before: readonly Event[], after: readonly Event[]): Set<Event> {
  const gone = unmatched(before, after);
  const added = unmatched(after, before);
  const newCells = new Set(added.flatMap(cellsOf));
  const likeness = (row: Event): number => cellsOf(row).filter((it) => newCells.has(it)).length;
  const ranked = gone
    .map((row) => ({ row, key: keyOf(row), likeness: likeness(row) }))
    .sort((left, right) => left.likeness - right.likeness || (left.key < right.key ? -1 : 1));
  return new Set(ranked.slice(0, Math.max(0, gone.length - added.length)).map(({ row }) => row));
}

/** The rows that `others` has no equal of. Each of those is the equal of one row at most. */
export function unmatched(rows: readonly Event[], others: readonly Event[]): Event[] {
  const left = new Map<string, number>();
  for (const key of others.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return rows.filter((row) => {
    const key = keyOf(row);
    const count = left.get(key) ?? 0;
    left.set(key, count - 1);
    return count <= 0;
  });
}

export function keyOf(row: Event): string {
  return cellsOf(row).join("\n");
}

/** An engine gathers a list in no fixed order. */
function cellsOf(row: Event): string[] {
  return Object.entries(row).map(([column, cell]) =>
    JSON.stringify([column, Array.isArray(cell) ? cell.map(jsonText).sort() : cell]),
  );
}
