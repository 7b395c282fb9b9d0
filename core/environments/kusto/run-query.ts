import type { QueryOptions, QueryOutcome } from "../engine/engine.ts";
import { onClock } from "./clock.ts";
import { guardQuery } from "./guard.ts";
import type { Site } from "./site.ts";

export async function runQuery(
  { client, database, conditions }: Site,
  typed: string,
  { maxRows = conditions.queryLimits.rows, signal }: QueryOptions = {},
): Promise<QueryOutcome> {
  const guarded = guardQuery(typed);
  if (!guarded.ok) return guarded;
  const clocked = onClock(conditions, typed, guarded.tokens);
  if (!clocked.ok) return clocked;
  const { text, properties, notes } = clocked;
  const remarks = { ...(text !== typed && { sent: text }), ...(notes.length > 0 && { notes }) };

  const reply = await client.query({
    database,
    text,
    // One row past the limit shows that there are more, even if the service does not say so.
    properties: { ...properties, truncationmaxrecords: maxRows + 1 },
    seconds: conditions.queryLimits.seconds,
    signal,
  });
  if (!reply.ok) return { ...reply, ...remarks };
  if (reply.tables.length > 1) {
    const message = `The query gave ${reply.tables.length} tables, and must give one. Send them one at a time, or use \`union\`.`;
    return { ok: false, message, ...remarks };
  }
  const { columns = [], rows = [] } = reply.tables[0] ?? {};
  const truncated = reply.truncated || rows.length > maxRows;
  return { ok: true, result: { columns, rows: rows.slice(0, maxRows), truncated }, ...remarks };
}
