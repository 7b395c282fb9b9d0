import { GroundsealError } from "../../errors.ts";
import { requireKnownFormat } from "../known-format.ts";
import type { Connection } from "../shared/database.ts";

const OLDEST_SERVER = 13;
/** Compared and sorted bytewise, as in SQLite, whatever the database's locale. */
const KEY = `text COLLATE "C" NOT NULL`;

/** Step N takes a schema from version N to N + 1. Steps are only ever appended. */
const MIGRATIONS = [
  `CREATE TABLE format (version integer NOT NULL);
   INSERT INTO format VALUES (0);

   CREATE TABLE receipts (
     id uuid PRIMARY KEY,
     committed boolean NOT NULL,
     issued_at timestamptz NOT NULL DEFAULT clock_timestamp()
   );
   CREATE INDEX receipts_by_age ON receipts (issued_at);

   CREATE TABLE commits (lane integer PRIMARY KEY, count bigint NOT NULL);
   INSERT INTO commits SELECT generate_series(0, 63), 0;

   CREATE TABLE variants (
     serial bigserial PRIMARY KEY,
     dataset ${KEY},
     hash ${KEY},
     name ${KEY},
     variant text NOT NULL,
     superseded boolean NOT NULL,
     UNIQUE (dataset, hash)
   );

   CREATE TABLE runs (
     serial bigserial PRIMARY KEY,
     dataset ${KEY},
     id ${KEY},
     case_id ${KEY},
     task_hash ${KEY},
     variant_hash ${KEY},
     round bigint NOT NULL,
     outcome text NOT NULL,
     counted boolean NOT NULL,
     output_hash text NOT NULL,
     output_bytes bigint NOT NULL,
     cost_usd float8,
     seconds float8
   );
   -- The last column is NULL for the uncounted, of which a slot may have any number.
   CREATE UNIQUE INDEX runs_by_slot
     ON runs (dataset, case_id, variant_hash, round, task_hash, nullif(counted, false));

   CREATE TABLE outputs (serial bigint PRIMARY KEY, output text, packed bytea);
   CREATE TABLE transcripts (serial bigint PRIMARY KEY, account text, packed bytea);

   CREATE TABLE grades (
     serial bigint NOT NULL,
     criterion_key ${KEY},
     revision integer NOT NULL,
     grade text NOT NULL,
     PRIMARY KEY (serial, criterion_key, revision)
   );

   CREATE TABLE baselines (
     dataset ${KEY},
     case_id ${KEY},
     criterion_keys text NOT NULL,
     PRIMARY KEY (dataset, case_id)
   );

   CREATE TABLE claims (
     id ${KEY} PRIMARY KEY,
     dataset ${KEY},
     case_id ${KEY},
     task_hash ${KEY},
     variant_hash ${KEY},
     round bigint NOT NULL,
     worker text NOT NULL,
     expires_at timestamptz NOT NULL,
     cost_usd float8,
     UNIQUE (dataset, case_id, task_hash, variant_hash, round)
   );

   -- The origin is empty, or names the local store that the sum was moved from.
   CREATE TABLE spending (
     dataset ${KEY},
     purpose ${KEY},
     origin ${KEY},
     usd float8 NOT NULL,
     unpriced_calls bigint NOT NULL,
     PRIMARY KEY (dataset, purpose, origin)
   );

   CREATE TABLE cancellations (
     dataset ${KEY} PRIMARY KEY,
     count integer NOT NULL,
     in_force boolean NOT NULL
   );

   CREATE TABLE seat_replies (key ${KEY} PRIMARY KEY, reply text NOT NULL);
   CREATE TABLE council_notes (key ${KEY} PRIMARY KEY, note text NOT NULL);

   CREATE TABLE sources (
     serial bigserial PRIMARY KEY,
     id ${KEY} UNIQUE,
     file text NOT NULL,
     format text NOT NULL,
     size bigint NOT NULL,
     chunk_list bytea NOT NULL
   );

   CREATE TABLE dictionaries (
     serial bigserial PRIMARY KEY,
     format ${KEY},
     chunk_list bytea NOT NULL
   );

   CREATE TABLE chunks (hash ${KEY} PRIMARY KEY, dictionary bigint, packed bytea NOT NULL);
   ALTER TABLE chunks ALTER packed SET STORAGE EXTERNAL;

   CREATE TABLE blobs (hash ${KEY} PRIMARY KEY, chunk_list bytea NOT NULL);`,

  `CREATE TABLE query_turns (
     serial bigserial PRIMARY KEY,
     id ${KEY} UNIQUE,
     pace ${KEY},
     started_at float8,
     expires_at float8 NOT NULL
   );`,
];

export async function migrate(
  connection: Connection,
  schema: string,
  address: string,
): Promise<void> {
  const isCurrent = (version: number): boolean => {
    requireKnownFormat(`The store at ${address}`, version, MIGRATIONS.length);
    return version === MIGRATIONS.length;
  };
  if (isCurrent(await versionOf(connection, schema))) return;
  await requireFitServer(connection, address);
  // Not a transaction's lock: only a transaction that begins after the wait sees a new schema.
  const lock = `hashtextextended('${schema}', 0)`;
  await connection.run(`SELECT pg_advisory_lock(${lock})`);
  const version = await versionOf(connection, schema);
  if (!isCurrent(version)) {
    // Even with IF NOT EXISTS, creating needs a right that the owner of a prepared schema may lack.
    const found = await connection.rows("SELECT FROM pg_namespace WHERE nspname = $1", [schema]);
    const steps = [
      ...(found.length === 0 ? [`CREATE SCHEMA ${schema}`] : []),
      ...MIGRATIONS.slice(version),
      `UPDATE format SET version = ${MIGRATIONS.length}`,
    ];
    await connection.run(`BEGIN; ${steps.join(";\n")}; COMMIT`);
  }
  await connection.run(`SELECT pg_advisory_unlock(${lock})`);
}

async function versionOf(connection: Connection, schema: string): Promise<number> {
  const tables = await connection.rows(
    "SELECT FROM pg_tables WHERE schemaname = $1 AND tablename = 'format'",
    [schema],
  );
  if (tables.length === 0) return 0;
  const [row] = await connection.rows<{ version: number }>(`SELECT version FROM ${schema}.format`);
  return row?.version ?? 0;
}

async function requireFitServer(connection: Connection, address: string): Promise<void> {
  const [[major, encoding] = [0, ""]] = await connection.tuples<[number, string]>(
    "SELECT current_setting('server_version_num')::integer / 10000, current_setting('server_encoding')",
  );
  if (major >= OLDEST_SERVER && ["UTF8", "SQL_ASCII"].includes(encoding)) return;
  throw new GroundsealError(
    "store-unavailable",
    `The database at ${address} is on PostgreSQL ${major}, with the encoding ${encoding}.`,
    `Use PostgreSQL ${OLDEST_SERVER} or later, and \`createdb --encoding UTF8 --template template0\`.`,
  );
}
