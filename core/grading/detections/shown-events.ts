// Finds the events behind an alert that gives no ids, by the values that it shows.
import { dialectOf } from "../../environments/evidence.ts";
import { escapeRegExp, inBatches, unique } from "../../base/values.ts";
import { idOf, type Event, type EventId } from "./event-id.ts";
import { fieldsOf, lookUpFailed, rulesOf, type EventScope } from "./event-scope.ts";
import { leavesOf } from "./leaves.ts";

const TEXTS_AT_ONCE = 500;
const EVENTS_AT_ONCE = 2000;
const TIME = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:|$)/;

/** No engine escapes these when it writes a nested value as text. */
const PLAIN_RUN = /[\p{L}\p{N}_.@-]{1,100}/gu;

/** The texts that say who or what. A time may be a bucket's, and a number may be a count. */
export function namesIn(shown: Event[string]): string[] {
  return leavesOf(shown).flatMap(({ value }) =>
    typeof value === "string" && value !== "" && !TIME.test(value) ? value : [],
  );
}

/** For each text, events that have it as a whole value. Of a common one, only the first are found. */
export async function eventsHolding(
  scope: EventScope,
  texts: readonly string[],
): Promise<Map<string, Map<EventId, Event>>> {
  const holders = new Map<string, Map<EventId, Event>>();
  for (const batch of inBatches(unique(texts), TEXTS_AT_ONCE)) {
    let sought = new Set(batch);
    while (sought.size > 0) {
      const { rows, truncated } = await eventsMentioning(scope, [...sought]);
      for (const event of rows) {
        const id = idOf(event, scope.table.idFields) ?? "";
        for (const text of namesIn(event).filter((name) => sought.has(name))) {
          holders.set(text, (holders.get(text) ?? new Map<EventId, Event>()).set(id, event));
        }
      }
      const crowdedOut = [...sought].filter((text) => truncated && !holders.has(text));
      sought = new Set(crowdedOut.length < sought.size ? crowdedOut : []);
    }
  }
  return holders;
}

async function eventsMentioning(
  scope: EventScope,
  texts: readonly string[],
): Promise<{ rows: Event[]; truncated: boolean }> {
  const longestRun = (text: string): string[] =>
    (text.match(PLAIN_RUN) ?? []).sort((left, right) => right.length - left.length).slice(0, 1);
  const pattern = unique(texts.flatMap(longestRun)).map(escapeRegExp).join("|");
  if (pattern === "") return { rows: [], truncated: false };
  const condition = rulesOf(scope).mentions(await fieldsOf(scope), pattern);
  const select = dialectOf(scope.definition).rows(scope.table.name, condition);
  const outcome = await scope.view.query(select, { maxRows: EVENTS_AT_ONCE });
  if (!outcome.ok) throw lookUpFailed(scope, outcome.message);
  return outcome.result;
}

/** For each row, the events that have all of its texts, but for those that no event has. */
export async function eventsBehind(
  scope: EventScope,
  rows: readonly Event[],
): Promise<Map<EventId, Event>[]> {
  const holders = await eventsHolding(scope, rows.flatMap(namesIn));
  return rows.map((row) => {
    const held = namesIn(row).filter((text) => holders.has(text));
    const [rarest = []] = held
      .flatMap((text) => holders.get(text) ?? [])
      .sort((left, right) => left.size - right.size);
    const hasAll = (names: string[]): boolean => held.every((text) => names.includes(text));
    return new Map([...rarest].filter(([, event]) => hasAll(namesIn(event))));
  });
}
