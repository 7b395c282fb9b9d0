import type { PaceStore, QueryTurn } from "../store.ts";
import type { Database } from "./database.ts";

/** Times are milliseconds by the store's clock. An ended turn has expired. */
interface TurnRow {
  id: string;
  startedAt: number | null;
  expiresAt: number;
}

const POLL_MILLISECONDS = 25;

export function paceQueries(database: Database): PaceStore {
  return {
    askTurn: (turn) =>
      database.transact(
        async (connection) => {
          const [[now] = [0]] = await connection.tuples<[number]>(`SELECT ${database.dialect.now}`);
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

/** What `askTurn` answers, given the pace's turns in order of arrival. */
function waitOf(turn: QueryTurn, rows: readonly TurnRow[], now: number): number {
  const live = rows.filter(({ expiresAt }) => expiresAt > now);
  const running = live.filter(({ startedAt }) => startedAt !== null);
  if (running.some(({ id }) => id === turn.id)) return 0;
  const lastStart = Math.max(...rows.flatMap(({ startedAt }) => startedAt ?? []));
  const gapLeft = Math.max(0, Math.ceil(lastStart + turn.gapMilliseconds - now));
  const isNext = live.find(({ startedAt }) => startedAt === null)?.id === turn.id;
  return isNext && running.length < turn.concurrent
    ? gapLeft
    : Math.max(gapLeft, POLL_MILLISECONDS);
}
