import type { z } from "zod";
import type { Hash } from "../../../../schemas/primitives.ts";
import { errorWithProblems, messageOf, type GroundsealError } from "../../../base/errors.ts";
import { filesUnder, type Snapshot } from "../../../dataset/integrity.ts";
import { contentKey } from "../../../base/data.ts";
import { datasetPath, definitionPath, ENVIRONMENT_FILE } from "../../../base/workspace.ts";
import type { Environment } from "../../../dataset/cases.ts";
import { findEventTable, type EventTable } from "../../detections/event-table.ts";
import type { EventScope } from "../../detections/event-scope.ts";
import type { EvidenceView } from "../../../environments/evidence.ts";

/** The one environment of a holdout dataset. The paths below are relative to its folder. */
export const ENVIRONMENT = "corpus";
export const CORPUS_FOLDER = "evidence/corpus";
export const FEED_FILE = "evidence/feed.json";
export const LABELS_FILE = "hidden/labels.jsonl";
export const FEED_HITS_FILE = "hidden/feed-hits.json";
export const ANSWER_HITS_FILE = "hidden/answer-hits.json";
export const MUTATIONS_FILE = "hidden/mutated-attacks.ndjson";
export const SOURCE_IDS_FILE = "hidden/source-ids.json";

/** Names all that the feed's hits were computed from. */
export function evidenceKey({ files }: Snapshot, environment: string): Hash {
  return contentKey("evidence", [...filesUnder(files, `${environment}/evidence`).values()].sort());
}

export function damaged(snapshot: Snapshot, path: string, message: string): GroundsealError {
  const problems = [{ path: datasetPath(snapshot.dataset, path), message }];
  const hint = "Restore the files, or run `groundseal import holdout` again with --replace.";
  return errorWithProblems("invalid-input", "A held-out rule cannot be used.", problems, hint);
}

export async function readStored<Value>(
  snapshot: Snapshot,
  path: string,
  schema: z.ZodType<Value>,
): Promise<Value> {
  const text = (await snapshot.read(path)).toString();
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw damaged(snapshot, path, `is not JSON: ${messageOf(error)}`);
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw damaged(snapshot, path, `${issue?.path.join(".") ?? ""}: ${issue?.message ?? ""}`);
}

type Place = Pick<Environment, "name" | "definition">;

export function corpusTable(snapshot: Snapshot, place: Place, name?: string): EventTable {
  const table = findEventTable(place.definition, name);
  if (table) return table;
  throw damaged(snapshot, `${place.name}/${ENVIRONMENT_FILE}`, "needs one table with an `id`");
}

export function scopeOf(
  snapshot: Snapshot,
  place: Place,
  view: EvidenceView,
  table?: string,
): EventScope {
  return {
    view,
    table: corpusTable(snapshot, place, table),
    definition: place.definition,
    path: definitionPath(snapshot.dataset, place.name),
  };
}
