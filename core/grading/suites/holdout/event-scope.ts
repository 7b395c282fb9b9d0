import type { Environment } from "../../../dataset/loading/dataset.ts";
import { findEventTable, type EventTable } from "../../detections/event-table.ts";
import type { EventScope } from "../../detections/event-scope.ts";
import type { EvidenceView } from "../../../environments/engine/engine.ts";
import type { Snapshot } from "../../../dataset/integrity/snapshot.ts";
import { datasetPath, ENVIRONMENT_FILE } from "../../../base/workspace/layout.ts";
import { damaged } from "./files.ts";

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
    path: datasetPath(snapshot.dataset, place.name, ENVIRONMENT_FILE),
  };
}
