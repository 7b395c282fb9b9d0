import type { EnvironmentFile } from "../../../schemas/environment.ts";
import { LabelSettings } from "../../../schemas/labels.ts";
import type { IdColumns } from "../../environments/evidence.ts";

/** A table whose rows can be told apart, and so labelled and hit. */
export interface EventTable {
  name: string;
  idFields: string[];
  labels: LabelSettings;
}

export function eventTables({ tables }: EnvironmentFile): EventTable[] {
  return Object.entries(tables).flatMap(([name, { id, labels = LabelSettings.parse({}) }]) =>
    id === undefined ? [] : { name, idFields: [id].flat(), labels },
  );
}

export function tableIds(definition: EnvironmentFile): IdColumns[] {
  return eventTables(definition).map(({ name, idFields }) => ({ table: name, idFields }));
}

/** The table of that name or, with no name, the only one. */
export function findEventTable(definition: EnvironmentFile, name?: string): EventTable | undefined {
  const found = eventTables(definition).filter((table) => table.name === (name ?? table.name));
  return found.length === 1 ? found[0] : undefined;
}
