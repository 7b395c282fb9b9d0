/* eslint-disable @typescript-eslint/require-await -- SQLite answers at once; the interface allows for a network. */
import type { Database } from "better-sqlite3";
import { waitOf, type PaceStore, type TurnRow } from "./pace-store.ts";

export type Transact = <Result>(work: () => Promise<Result>) => Promise<Result>;

export function sqlitePace(database: Database, transact: Transact): PaceStore {
  const sweep = database.prepare(
    "DELETE FROM query_turns WHERE pace = ? AND expires_at <= ? AND coalesce(started_at, 0) <= ?",
  );
  const join = database.prepare(
    `INSERT INTO query_turns (id, pace, expires_at) VALUES (?, ?, ?)
     ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at`,
  );
  const line = database.prepare<[string], TurnRow>(
    `SELECT id, started_at AS startedAt, expires_at AS expiresAt FROM query_turns
     WHERE pace = ? ORDER BY serial`,
  );
  const begin = database.prepare(
    "UPDATE query_turns SET started_at = coalesce(started_at, ?) WHERE id = ?",
  );
  const end = database.prepare("UPDATE query_turns SET expires_at = 0 WHERE id = ?");
  return {
    askTurn: (turn) =>
      transact(async () => {
        const now = Date.now();
        sweep.run(turn.key, now, now - turn.gapMilliseconds);
        join.run(turn.id, turn.key, now + turn.leaseMilliseconds);
        const wait = waitOf(turn, line.all(turn.key), now);
        if (wait === 0) begin.run(now, turn.id);
        return wait;
      }),
    endTurn: (id) => transact(async () => void end.run(id)),
  };
}
