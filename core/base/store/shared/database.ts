// What the shared queries need of a database. They are written in SQL that both speak, with `$1` for
// a value and `= ANY($1)` for a list.

export interface Queries {
  rows<Row extends object>(sql: string, values?: readonly unknown[]): Promise<Row[]>;
  tuples<Row extends unknown[]>(sql: string, values?: readonly unknown[]): Promise<Row[]>;
}

export interface Connection extends Queries {
  run(sql: string, values?: readonly unknown[]): Promise<void>;
}

export interface TransactionOptions {
  /** Transactions that name the same lock take turns, across all processes. In SQLite, all do. */
  lock?: string;
  /** For work that cannot be done again, such as reading a stream. An interruption is then an error. */
  once?: boolean;
}

export interface Database extends Queries {
  dialect: Dialect;
  /** Where a query holds this thread, `tuples` in another. That takes time to start. */
  tuplesAside?: Queries["tuples"];
  /** Commits exactly once. `work` is called again if it is interrupted before that. */
  transact<Result>(
    work: (connection: Connection) => Promise<Result>,
    options?: TransactionOptions,
  ): Promise<Result>;
  /** A transaction of one statement. */
  write(sql: string, values: readonly unknown[]): Promise<void>;
  close(): Promise<void>;
}

/** The pieces of SQL that differ. Times are by the database's clock, so workers' need not agree. */
export interface Dialect {
  /** Milliseconds since 1970. */
  now: string;
  /** A time that many milliseconds from now, as `claims.expires_at` holds it. */
  fromNow: (milliseconds: string) => string;
  /** A hash as `sources.id` holds it, and back. */
  packHash: (value: string) => string;
  unpackHash: (column: string) => string;
  /** Inserts a dataset, a purpose, dollars and unpriced calls, up to what is done on a conflict. */
  insertSpending: string;
  /** A query whose result tells this store from one that was begun afresh. */
  identity: string;
}

/** The first column of every row. */
export async function column<Value>(
  queries: Queries,
  sql: string,
  values?: readonly unknown[],
): Promise<Value[]> {
  return (await queries.tuples<[Value]>(sql, values)).map(([value]) => value);
}
