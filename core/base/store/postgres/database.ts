import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import type { Connection, Database, Dialect, TransactionOptions } from "../shared/database.ts";
import { describeUrl, schemaOf } from "./address.ts";
import { openConnections } from "./connections.ts";
import { cutOff, Interruption, unreachable } from "./failures.ts";
import { migrate } from "./migrations.ts";

/** A workspace's schema. Reads are repeated until the server is back; all writes use `transact`. */
export interface PostgresDatabase extends Database {
  /** Without its password. */
  address: string;
}

export interface DatabaseOptions {
  /** How long a call waits for a server that has gone away. */
  patienceMilliseconds?: number;
}

const DIALECT: Dialect = {
  now: "(extract(epoch FROM clock_timestamp()) * 1000)::float8",
  fromNow: (milliseconds) =>
    `clock_timestamp() + ${milliseconds}::float8 * interval '1 millisecond'`,
  packHash: (value) => value,
  unpackHash: (column) => column,
  insertSpending: `INSERT INTO spending VALUES ($1, $2, '', $3, $4) ON CONFLICT (dataset, purpose, origin)`,
  identity: "SELECT current_schema()::regnamespace::oid::text",
};

const PATIENCE_MILLISECONDS = 60_000;
/** A server that has never answered is more likely misnamed than restarting. */
const FIRST_PATIENCE_MILLISECONDS = 5_000;

export async function openDatabase(
  url: string,
  workspaceId: string,
  { patienceMilliseconds: patience = PATIENCE_MILLISECONDS }: DatabaseOptions = {},
): Promise<PostgresDatabase> {
  const [address, schema] = [describeUrl(url), schemaOf(workspaceId)];
  const connections = openConnections(url, address, schema);
  const queues = new Map<string, LimitFunction>();
  let hasAnswered = false;
  /** Shared by all calls, or those that follow one another would each wait anew. */
  let outage: { since: number; lastSeen: number } | undefined;

  async function patiently<Result>(attempt: () => Promise<Result>): Promise<Result> {
    let since: number | undefined;
    for (let pause = 20; ; pause = Math.min(2 * pause, 1000)) {
      try {
        const result = await attempt();
        outage = undefined;
        return result;
      } catch (error) {
        if (!(error instanceof Interruption)) throw error;
        hasAnswered ||= error.wasAnswered;
        const now = performance.now();
        if (!outage || now - outage.lastSeen > patience) outage = { since: now, lastSeen: now };
        outage.lastSeen = now;
        since ??= outage.since;
        const limit = hasAnswered ? patience : Math.min(patience, FIRST_PATIENCE_MILLISECONDS);
        if (now - since >= limit) throw unreachable(address, error);
        await sleep(pause);
      }
    }
  }
  const repeating = <Result>(work: (connection: Connection) => Promise<Result>): Promise<Result> =>
    patiently(() => connections.borrow(work));

  async function attempt<Result>(
    work: (connection: Connection) => Promise<Result>,
    { lock, once }: TransactionOptions,
  ): Promise<Result> {
    const receipt = randomUUID();
    const progress: { hasBegun?: true; done?: { result: Result } } = {};
    try {
      return await connections.borrow(async (connection) => {
        await connection.run("BEGIN ISOLATION LEVEL READ COMMITTED");
        if (lock !== undefined) await takeLock(connection, lock);
        progress.hasBegun = true;
        const result = await work(connection);
        progress.done = { result };
        await commit(connection, receipt);
        return result;
      });
    } catch (error) {
      if (!(error instanceof Interruption)) throw error;
      if (progress.done && (await repeating((connection) => wasCommitted(connection, receipt))))
        return progress.done.result;
      throw once && progress.hasBegun ? cutOff(address, error) : error;
    }
  }

  const transact: Database["transact"] = (work, options = {}) => {
    const start = (): ReturnType<typeof work> => patiently(() => attempt(work, options));
    if (options.lock === undefined) return start();
    // Waiting here holds no connection, so those who wait for a lock cannot use up the pool.
    const inTurn = queues.get(options.lock) ?? pLimit(1);
    queues.set(options.lock, inTurn);
    return inTurn(start);
  };

  try {
    await repeating((connection) => migrate(connection, schema, address));
    hasAnswered = true;
  } catch (error) {
    await connections.close();
    throw error;
  }
  return {
    address,
    dialect: DIALECT,
    rows: (sql, values) => repeating((connection) => connection.rows(sql, values)),
    tuples: (sql, values) => repeating((connection) => connection.tuples(sql, values)),
    transact,
    write: (sql, values) => transact((connection) => connection.run(sql, values)),
    close: () => connections.close(),
  };
}

/** Held until the transaction ends. */
export function takeLock(connection: Connection, name: string): Promise<void> {
  return connection.run(
    "SELECT pg_advisory_xact_lock(hashtextextended(current_schema() || ' ' || $1, 0))",
    [name],
  );
}

/** Commits are counted in many rows, so that they seldom wait for each other. */
function commit(connection: Connection, receipt: string): Promise<void> {
  return connection.run(
    `INSERT INTO receipts (id, committed) VALUES ('${receipt}', true);
     DELETE FROM receipts WHERE id IN (
       SELECT id FROM receipts WHERE issued_at < now() - interval '1 day'
       ORDER BY issued_at LIMIT 10 FOR UPDATE SKIP LOCKED);
     UPDATE commits SET count = count + 1 WHERE lane = pg_backend_pid() % 64;
     COMMIT`,
  );
}

/** For a commit whose reply was lost. Taking its receipt also keeps it from arriving late. */
async function wasCommitted(connection: Connection, receipt: string): Promise<boolean> {
  const [row] = await connection.rows<{ committed: boolean }>(
    `INSERT INTO receipts (id, committed) VALUES ($1, false)
     ON CONFLICT (id) DO UPDATE SET id = excluded.id RETURNING committed`,
    [receipt],
  );
  return row?.committed === true;
}
