// The tables of a local store that are copied row for row.
import type { Tally } from "../../../../schemas/store.ts";
import { listReplies, type ReplyTable } from "../inventory.ts";
import type { Tables } from "../store.ts";
import { columnsOf } from "./connections.ts";
import type { Database } from "../shared/database.ts";

const COPIES = [
  {
    // Sums are kept by the store that they came from, so that moving it again adds nothing twice.
    from: "SELECT dataset, purpose, identity.id, usd, unpriced_calls FROM spending, identity",
    into: `INSERT INTO spending
      SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::float8[], $5::bigint[])
      ON CONFLICT (dataset, purpose, origin) DO UPDATE
      SET usd = greatest(spending.usd, excluded.usd),
          unpriced_calls = greatest(spending.unpriced_calls, excluded.unpriced_calls)`,
  },
  {
    from: "SELECT dataset, case_id, criterion_keys FROM baselines",
    into: `INSERT INTO baselines SELECT * FROM unnest($1::text[], $2::text[], $3::text[])
      ON CONFLICT DO NOTHING`,
  },
  {
    // A colleague's runs that are under way there are not ours to cancel.
    from: "SELECT dataset, count, in_force FROM cancellations",
    into: `INSERT INTO cancellations
      SELECT * FROM unnest($1::text[], $2::integer[], $3::boolean[]) AS ours (dataset)
      WHERE NOT EXISTS (SELECT FROM claims WHERE dataset = ours.dataset) ON CONFLICT DO NOTHING`,
  },
  {
    // They have lapsed, and the next worker records each as a harness fault, with its cost.
    from: `SELECT id, dataset, case_id, task_hash, variant_hash, round, worker,
      '-infinity' AS expires_at, cost_usd FROM claims`,
    into: `INSERT INTO claims SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[],
      $5::text[], $6::bigint[], $7::text[], $8::timestamptz[], $9::float8[]) ON CONFLICT DO NOTHING`,
  },
];

/** Spending, baselines, cancellations and lapsed claims, in one transaction. */
export function copyRecords(database: Database, local: Tables): Promise<void> {
  return database.transact(async (connection) => {
    for (const { from, into } of COPIES) {
      const rows = (await local.select(from)).map((row): unknown[] => Object.values(row));
      if (rows.length > 0) await connection.run(into, columnsOf(rows));
    }
  });
}

/** The first reply under a key stands, as ever. */
export async function copyReplies(database: Database, local: Tables): Promise<Tally> {
  const tally = { added: 0, present: 0 };
  for (const table of ["seat_replies", "council_notes"] satisfies ReplyTable[]) {
    for await (const page of listReplies(local, table)) {
      const added = await database.transact((connection) =>
        connection.rows(
          `INSERT INTO ${table} SELECT * FROM unnest($1::text[], $2::text[])
           ON CONFLICT DO NOTHING RETURNING key`,
          columnsOf(page.map(({ key, json }) => [key, json])),
        ),
      );
      tally.added += added.length;
      tally.present += page.length - added.length;
    }
  }
  return tally;
}
