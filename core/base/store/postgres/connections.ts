import pg from "pg";
import type { Connection } from "../shared/database.ts";
import { translate } from "./failures.ts";

export interface Connections {
  /** If `work` throws, the connection is closed, which rolls back what it had begun. */
  borrow<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

const MOST_CONNECTIONS = 8;
const CONNECT_MILLISECONDS = 10_000;
// The keepalives free the locks of a machine that vanished. Run ids depend on every digit of a cost.
const SESSION_SETTINGS = `SET extra_float_digits = 3; SET jit = off; SET tcp_keepalives_idle = 20;
  SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4`;

export function openConnections(url: string, address: string, schema: string): Connections {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.TEXT, unescapeText);
  const pool = new pg.Pool({
    connectionString: url,
    fallback_application_name: "groundseal",
    max: MOST_CONNECTIONS,
    connectionTimeoutMillis: CONNECT_MILLISECONDS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    allowExitOnIdle: true,
    types,
  });
  // Unheard, these events would end the process. The next statement meets the same error.
  const ignore = (): void => undefined;
  pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
  const prepared = new WeakSet<pg.PoolClient>();

  return {
    async borrow(work) {
      const client = await translated(() => pool.connect(), address);
      try {
        const connection = connectionOf(client, address);
        if (!prepared.has(client))
          await connection.run(`SET search_path = ${schema}; ${SESSION_SETTINGS}`);
        prepared.add(client);
        const result = await work(connection);
        client.release();
        return result;
      } catch (error) {
        client.release(true);
        throw error;
      }
    },
    close: async () => (pool.ending ? undefined : pool.end()),
  };
}

/**
 * Text comes back as it went in, whatever it holds, and a `bigint` comes back as a number. With no
 * values, `run` takes several statements, which cost one round trip.
 */
function connectionOf(client: pg.PoolClient, address: string): Connection {
  async function query<Row>(
    text: string,
    given: readonly unknown[] = [],
    rowMode?: "array",
  ): Promise<Row[]> {
    const config = { text, values: given.map(escapeValue), rowMode };
    return (await translated(() => client.query(config), address)).rows as Row[];
  }
  return {
    rows: query,
    tuples: (text, values) => query(text, values, "array"),
    async run(text, values) {
      await query(text, values);
    },
  };
}

async function translated<Result>(call: () => Promise<Result>, address: string): Promise<Result> {
  try {
    return await call();
  } catch (error) {
    throw translate(error, address);
  }
}

// PostgreSQL's text holds neither NUL nor half a surrogate pair. They are kept as U+FFFF, which is
// no character, and four hex digits.
const MARK = "\uFFFF";

function escapeText(text: string): string {
  return text.replace(
    /[\0\uFFFF\p{Cs}]/gu,
    (unit) => MARK + unit.charCodeAt(0).toString(16).padStart(4, "0"),
  );
}

function unescapeText(text: string): string {
  if (!text.includes(MARK)) return text;
  return text.replace(/\uFFFF([\da-f]{4})/g, (_match, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
}

function escapeValue(value: unknown): unknown {
  if (typeof value === "string") return escapeText(value);
  return Array.isArray(value) ? value.map(escapeValue) : value;
}

/** Rows as one array for each column, so that `unnest` takes any number in one round trip. */
export function columnsOf(rows: readonly (readonly unknown[])[]): unknown[][] {
  return (rows[0] ?? []).map((_value, column) => rows.map((row) => row[column]));
}
