import { Instant } from "../../../../../schemas/primitives.ts";
import { usualTimeFields } from "../../../../environments/duckdb/load/time-field.ts";
import { quoteName } from "../../../../environments/sql/quote.ts";
import type { EvidenceView } from "../../../../environments/engine/engine.ts";

/** Where events tell no time, any will do that stays the same from one import to the next. */
const TIMELESS = "2000-01-01T00:00:00Z";

/** The second after the corpus's last event, so that a rule with now() always hits the same. */
export async function corpusClock(view: EvidenceView, table: string): Promise<string> {
  const columns = (await view.describe()).tables[0]?.columns ?? [];
  const times = columns.filter(({ type }) => /^(?:TIMESTAMP|DATE)/.test(type));
  // The sender of a mail writes its `date`, and may forge it. The last server writes `received`.
  const names = times.map(({ name }) => name);
  for (const name of [...names.filter((one) => one === "received"), ...usualTimeFields(names)]) {
    const next = `max(${quoteName(name)})::TIMESTAMPTZ + INTERVAL 1 SECOND`;
    const select = `SELECT strftime(${next}, '%Y-%m-%dT%H:%M:%SZ') AS clock FROM ${quoteName(table)}`;
    const outcome = await view.query(select);
    const clock = Instant.safeParse(outcome.ok && outcome.result.rows[0]?.clock).data;
    if (clock !== undefined) return clock;
  }
  return TIMELESS;
}
