import { waitOf, type PaceStore, type TurnRow } from "../pace-store.ts";
import type { Database } from "./database.ts";

/** Turns run on the database's clock, so workers' clocks need not agree. */
const NOW = "SELECT (extract(epoch FROM clock_timestamp()) * 1000)::float8";

export function postgresPace(database: Database): PaceStore {
  return {
    askTurn: (turn) =>
      database.transact(
        async (connection) => {
          const [[now] = [0]] = await connection.tuples<[number]>(NOW);
          await connection.run(
            `DELETE FROM query_turns
             WHERE pace = $1 AND expires_at <= $2 AND coalesce(started_at, 0) <= $3`,
            [turn.key, now, now - turn.gapMilliseconds],
          );
          await connection.run(
            `INSERT INTO query_turns (id, pace, expires_at) VALUES ($1, $2, $3)
             ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at`,
            [turn.id, turn.key, now + turn.leaseMilliseconds],
          );
          const line = await connection.rows<TurnRow>(
            `SELECT id, started_at AS "startedAt", expires_at AS "expiresAt" FROM query_turns
             WHERE pace = $1 ORDER BY serial`,
            [turn.key],
          );
          const wait = waitOf(turn, line, now);
          const begin =
            "UPDATE query_turns SET started_at = coalesce(started_at, $2) WHERE id = $1";
          if (wait === 0) await connection.run(begin, [turn.id, now]);
          return wait;
        },
        { lock: `pace ${turn.key}` },
      ),
    endTurn: (id) => database.write("UPDATE query_turns SET expires_at = 0 WHERE id = $1", [id]),
  };
}
