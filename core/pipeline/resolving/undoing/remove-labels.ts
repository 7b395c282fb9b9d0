import { isDeepStrictEqual } from "node:util";
import type { AddedLabels } from "../../../../schemas/earlier.ts";
import { sha256 } from "../../../base/data.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { ofKind, SEAL_PREFIX, type Authentic } from "../../../base/records.ts";
import { groupBy, sum, unique } from "../../../base/values.ts";
import { datasetPath, decodeText, encodeLike } from "../../../base/workspace.ts";
import { environmentNamed, type Dataset } from "../../../dataset/cases.ts";
import type { Snapshot } from "../../../dataset/integrity.ts";
import { findEventTable, readLabels } from "../../../grading/detections.ts";
import { withFiles, type RewrittenFile } from "../rewritten-files.ts";
import { cannotUndo, RELABEL } from "./refusal.ts";

export function addedLabels(statements: readonly Authentic[]): AddedLabels[] {
  return ofKind(statements, "resolution").flatMap(({ earlier }) => earlier?.labels ?? []);
}

export async function holdsLabels(snapshot: Snapshot, added: AddedLabels): Promise<boolean> {
  if (!snapshot.files.has(added.path)) return false;
  return !added.appended || without(await snapshot.read(added.path), added) !== undefined;
}

/** The label files without these labels. Just their events are known to read otherwise. */
export async function removeLabels(
  dataset: Dataset,
  statements: readonly Authentic[],
  removals: readonly AddedLabels[],
): Promise<RewrittenFile[]> {
  const { name, snapshot } = dataset;
  const earlierHashes = new Set(addedLabels(statements).map(({ appended }) => appended?.to));
  const files: RewrittenFile[] = [];
  for (const [inside, own] of groupBy(removals, ({ path }) => path)) {
    const path = datasetPath(name, inside);
    let bytes = snapshot.files.has(inside) ? await snapshot.read(inside) : undefined;
    for (const added of own.toReversed()) {
      const next = bytes && without(bytes, added);
      if (!bytes || (added.appended && !next))
        throw cannotUndo(added.case, `${path} no longer has its rows as they were added`, RELABEL);
      bytes = next;
    }
    // The first row that was added may have had to end the line before it.
    const unended = bytes && encodeLike(bytes, (decodeText(bytes) ?? "").replace(/\r?\n$/, ""));
    files.push({ path, bytes: unended && earlierHashes.has(sha256(unended)) ? unended : bytes });
  }
  const byTable = groupBy(removals, (added) => `${environmentOf(added)}/${added.table}`);
  for (const own of byTable.values())
    await requireRemoved(dataset, withFiles(snapshot, files), own);
  return files;
}

export function environmentOf({ path }: AddedLabels): string {
  return path.slice(0, path.indexOf("/"));
}

function without(bytes: Buffer, { appended }: AddedLabels): Buffer | undefined {
  if (!appended) return undefined;
  const [text, rows] = [decodeText(bytes) ?? "", appended.text.join(SEAL_PREFIX)];
  // As whole lines, since one id may end in another.
  const at = rows.endsWith("\n") ? `\n${text}`.lastIndexOf(`\n${rows}`) : text.lastIndexOf(rows);
  return at < 0 ? undefined : encodeLike(bytes, text.slice(0, at) + text.slice(at + rows.length));
}

async function requireRemoved(
  dataset: Dataset,
  after: Snapshot,
  removals: readonly AddedLabels[],
): Promise<void> {
  const [first] = removals;
  if (!first) return;
  const { name, definition } = environmentNamed(dataset, environmentOf(first));
  const table = findEventTable(definition, first.table);
  if (!table) throw cannotUndo(first.case, `${name} no longer has the table ${first.table}`);
  const was = (await readLabels(dataset.snapshot, name, table)).byId;
  const now = await readLabels(after, name, table).catch((error: unknown) => {
    if (error instanceof GroundsealError) return undefined;
    throw error;
  });
  const changed = unique([...was.keys(), ...(now?.byId.keys() ?? [])]).filter(
    (id) => !isDeepStrictEqual(was.get(id), now?.byId.get(id)),
  );
  if (now && changed.length === sum(removals.map(({ events }) => events))) return;
  const hint = ["Undo the later one first.", ...RELABEL];
  throw cannotUndo(first.case, "a later label replaces it or rests on it", hint);
}
