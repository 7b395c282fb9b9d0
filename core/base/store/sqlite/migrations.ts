import type { Database } from "better-sqlite3";
import { requireKnownFormat } from "../known-format.ts";

/** Step N takes a store from version N to N + 1. Steps are only ever appended. */
const MIGRATIONS = [
  `CREATE TABLE variants (
     serial INTEGER PRIMARY KEY,
     dataset TEXT NOT NULL,
     hash TEXT NOT NULL,
     variant TEXT NOT NULL,
     UNIQUE (dataset, hash)
   ) STRICT;

   CREATE TABLE runs (
     serial INTEGER PRIMARY KEY,
     dataset TEXT NOT NULL,
     id TEXT NOT NULL,
     case_id TEXT NOT NULL,
     task_hash TEXT NOT NULL,
     variant_hash TEXT NOT NULL,
     round INTEGER NOT NULL,
     outcome TEXT NOT NULL,
     counted INTEGER NOT NULL,
     output_hash TEXT NOT NULL,
     output_bytes INTEGER NOT NULL,
     cost_usd REAL,
     seconds REAL
   ) STRICT;
   CREATE INDEX runs_by_slot ON runs (dataset, case_id, variant_hash, round);

   CREATE TABLE outputs (serial INTEGER PRIMARY KEY REFERENCES runs, output TEXT NOT NULL) STRICT;

   CREATE TABLE grades (
     serial INTEGER NOT NULL,
     criterion_key TEXT NOT NULL,
     revision INTEGER NOT NULL,
     grade TEXT NOT NULL,
     PRIMARY KEY (serial, criterion_key, revision)
   ) STRICT, WITHOUT ROWID;

   CREATE TABLE baselines (
     dataset TEXT NOT NULL,
     case_id TEXT NOT NULL,
     criterion_keys TEXT NOT NULL,
     PRIMARY KEY (dataset, case_id)
   ) STRICT, WITHOUT ROWID;`,

  `ALTER TABLE variants ADD COLUMN superseded INTEGER NOT NULL DEFAULT 0;

   CREATE TABLE transcripts (
     serial INTEGER PRIMARY KEY REFERENCES runs,
     account TEXT NOT NULL
   ) STRICT;

   CREATE TABLE claims (
     id TEXT PRIMARY KEY,
     dataset TEXT NOT NULL,
     case_id TEXT NOT NULL,
     task_hash TEXT NOT NULL,
     variant_hash TEXT NOT NULL,
     round INTEGER NOT NULL,
     worker TEXT NOT NULL,
     expires_at INTEGER NOT NULL,
     cost_usd REAL,
     UNIQUE (dataset, case_id, task_hash, variant_hash, round)
   ) STRICT;

   CREATE TABLE spending (
     dataset TEXT NOT NULL,
     purpose TEXT NOT NULL,
     usd REAL NOT NULL,
     unpriced_calls INTEGER NOT NULL,
     PRIMARY KEY (dataset, purpose)
   ) STRICT, WITHOUT ROWID;

   CREATE TABLE cancellations (
     dataset TEXT PRIMARY KEY,
     count INTEGER NOT NULL,
     in_force INTEGER NOT NULL
   ) STRICT, WITHOUT ROWID;`,

  `CREATE TABLE seat_replies (key TEXT PRIMARY KEY, reply TEXT NOT NULL) STRICT;`,

  `CREATE TABLE council_notes (key TEXT PRIMARY KEY, note TEXT NOT NULL) STRICT;`,

  `CREATE TABLE sources (
     serial INTEGER PRIMARY KEY,
     id BLOB NOT NULL UNIQUE,
     file TEXT NOT NULL,
     format TEXT NOT NULL,
     size INTEGER NOT NULL,
     chunk_list BLOB NOT NULL
   ) STRICT;

   CREATE TABLE dictionaries (
     serial INTEGER PRIMARY KEY,
     format TEXT NOT NULL,
     chunk_list BLOB NOT NULL
   ) STRICT;

   CREATE TABLE chunks (
     hash BLOB PRIMARY KEY,
     dictionary INTEGER REFERENCES dictionaries,
     packed BLOB NOT NULL
   ) STRICT;`,

  // Where `packed` is set, the text beside it is empty.
  `ALTER TABLE outputs ADD COLUMN packed BLOB;
   ALTER TABLE transcripts ADD COLUMN packed BLOB;`,

  `CREATE TABLE query_turns (
     serial INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     pace TEXT NOT NULL,
     started_at REAL,
     expires_at REAL NOT NULL
   ) STRICT;`,

  // A shared store tells by it whose spending it has taken in already.
  `CREATE TABLE identity (id TEXT NOT NULL) STRICT;
   INSERT INTO identity VALUES (lower(hex(randomblob(16))));`,
];

export function migrate(database: Database): void {
  const version = (): number => Number(database.pragma("user_version", { simple: true }));
  requireKnownFormat(database.name, version(), MIGRATIONS.length);
  if (version() === MIGRATIONS.length) return;
  database
    .transaction(() => {
      // Read again under the write lock: another command may have just migrated.
      for (const step of MIGRATIONS.slice(version())) database.exec(step);
      database.pragma(`user_version = ${MIGRATIONS.length}`);
    })
    .immediate();
}
