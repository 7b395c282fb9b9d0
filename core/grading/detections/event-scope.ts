import type { EnvironmentFile } from "../../../schemas/environment.ts";
import { dialectOf, type EvidenceView, type RuleSupport } from "../../environments/evidence.ts";
import { GroundsealError } from "../../base/errors.ts";
import { inBatches } from "../../base/values.ts";
import { idOf, showId, type Event, type EventId } from "./event-id.ts";
import type { EventTable } from "./event-table.ts";
import { badTruth } from "./hidden-rows.ts";

export const IDS_AT_ONCE = 2000;
const MAX_COPIES = 50;

/** The events that a rule runs on: one table of a case's evidence, as it is or with a variation. */
export interface EventScope {
  view: EvidenceView;
  table: EventTable;
  definition: EnvironmentFile;
  /** The definition's path, for errors. */
  path: string;
}

/** Some of a scope's events. */
export type Selection = { without: readonly EventId[] } | { only: readonly EventId[] };

/** The evidence with only some of the scope's events. Other tables stay whole. */
export function selected({ view, table }: EventScope, selection: Selection): EvidenceView {
  if (!view.altered) throw new Error("This engine cannot leave events out.");
  const events = { table: table.name, idFields: table.idFields };
  return view.altered(
    "only" in selection
      ? { only: [{ ...events, ids: selection.only }] }
      : { without: [{ ...events, ids: selection.without }] },
  );
}

export async function fieldsOf({ view, table }: EventScope): Promise<string[]> {
  const columns = (await view.describe()).tables.find(({ name }) => name === table.name)?.columns;
  return columns?.map(({ name }) => name) ?? [];
}

/** Validation has already refused a detection in an environment that grades no rules. */
export function rulesOf({ definition, path }: EventScope): RuleSupport {
  const { rules } = dialectOf(definition);
  if (!rules) throw badTruth({ path, message: `the ${definition.engine} engine grades no rules` });
  return rules;
}

export async function requireIdFields({
  view,
  table,
  definition,
  path,
}: EventScope): Promise<void> {
  const columns = (await view.describe()).tables.find(({ name }) => name === table.name)?.columns;
  for (const field of table.idFields) {
    const type = columns?.find(({ name }) => name === field)?.type;
    if (type !== undefined && dialectOf(definition).idTypes.test(type)) continue;
    const fault = type ? `holds ${type}, not text or whole numbers` : "its files lack";
    throw badTruth({ path, message: `${table.name}: \`id\` names ${field}, which ${fault}` });
  }
}

/** The events that have these ids. An id that is not in the scope is left out. */
export async function eventsWithIds(
  scope: EventScope,
  ids: readonly EventId[],
): Promise<Map<EventId, Event>> {
  const { view, table, definition, path } = scope;
  const { name, idFields } = table;
  const dialect = dialectOf(definition);
  const events = new Map<EventId, Event>();
  const plausible = ids.filter((id) => id.length <= 400 && !id.includes("\0"));
  for (const batch of inBatches(plausible, IDS_AT_ONCE)) {
    const select = dialect.rows(name, dialect.hasIdAmong(idFields, batch));
    const outcome = await view.query(select, { maxRows: IDS_AT_ONCE * MAX_COPIES });
    if (!outcome.ok) throw lookUpFailed(scope, outcome.message);
    for (const event of outcome.result.rows) {
      const id = idOf(event, idFields) ?? "";
      // An export may hold an event twice, which does no harm.
      if (events.has(id) && JSON.stringify(events.get(id)) !== JSON.stringify(event)) {
        const message = `${name}: different events have the id ${showId(id)}. Add a field to \`id\``;
        throw badTruth({ path, message });
      }
      events.set(id, event);
    }
  }
  return events;
}

export function lookUpFailed({ table, path }: EventScope, cause: string): GroundsealError {
  const message = `Events of ${table.name} could not be looked up: ${cause}`;
  return new GroundsealError("invalid-input", message, `Raise \`queryLimits\` in ${path}.`);
}
