/** Raise it when a table changes, or when the same log would give other rows. */
export const CATALOG_VERSION = 3;

export const TABLES = `
CREATE TABLE runs (
  run INTEGER PRIMARY KEY, id TEXT NOT NULL, name TEXT NOT NULL,
  dataset TEXT, variant TEXT, case_id TEXT, round INTEGER,
  outcome TEXT NOT NULL, verdict TEXT, current INTEGER NOT NULL, held_back INTEGER NOT NULL,
  recorded INTEGER NOT NULL, cost_usd REAL, seconds REAL,
  source TEXT, file TEXT, place TEXT, serial INTEGER UNIQUE
);
CREATE INDEX runs_by_origin ON runs (source, place);
CREATE INDEX runs_by_case ON runs (dataset, variant, case_id, verdict, cost_usd, seconds) WHERE current;
CREATE TABLE spans (
  run INTEGER NOT NULL, span INTEGER NOT NULL, parent INTEGER, kind TEXT NOT NULL,
  name TEXT NOT NULL, logged_id TEXT, place TEXT NOT NULL, started_at TEXT, seconds REAL, error TEXT,
  PRIMARY KEY (run, span)
) WITHOUT ROWID;
CREATE TABLE model_calls (
  run INTEGER NOT NULL, span INTEGER NOT NULL, model TEXT NOT NULL, place TEXT NOT NULL,
  input_tokens INTEGER, output_tokens INTEGER, cost_usd REAL, seconds REAL, error TEXT,
  PRIMARY KEY (run, span)
) WITHOUT ROWID;
CREATE TABLE tool_calls (
  run INTEGER NOT NULL, span INTEGER NOT NULL, name TEXT NOT NULL, place TEXT NOT NULL,
  query_hash TEXT NOT NULL, result_hash TEXT, nth INTEGER, row_count INTEGER,
  started_at TEXT, seconds REAL, cost_usd REAL, error TEXT, arguments TEXT NOT NULL,
  UNIQUE (run, span)
);
CREATE INDEX tool_calls_repeated ON tool_calls (run, query_hash, result_hash) WHERE nth > 1;
CREATE INDEX tool_calls_with_rows ON tool_calls (run, name) WHERE error IS NULL AND row_count > 0;
CREATE INDEX tool_calls_in_error ON tool_calls (name, error, run) WHERE error IS NOT NULL;
CREATE TABLE grades (
  run INTEGER NOT NULL, criterion TEXT NOT NULL, graded_by TEXT NOT NULL,
  outcome TEXT NOT NULL, score REAL, answer TEXT, reason TEXT, verdict TEXT
);
CREATE INDEX grades_by_run ON grades (run);
CREATE TABLE case_queries (
  dataset TEXT, case_id TEXT NOT NULL, query_hash TEXT NOT NULL,
  passing INTEGER NOT NULL, passing_that_looked INTEGER NOT NULL,
  failing INTEGER NOT NULL, failing_that_looked INTEGER NOT NULL,
  run INTEGER NOT NULL, span INTEGER NOT NULL
);
CREATE INDEX case_queries_missed
  ON case_queries (passing_that_looked DESC, failing DESC, dataset, case_id, run, span)
  WHERE failing > 0 AND failing_that_looked = 0;
CREATE TABLE bookmarks (
  source TEXT NOT NULL, place TEXT NOT NULL, bookmark TEXT NOT NULL, UNIQUE (source, place)
);
CREATE TABLE indexed (part TEXT PRIMARY KEY, stamp TEXT NOT NULL, note TEXT) WITHOUT ROWID;
`;

/** The tables whose rows each belong to one span of a run. */
export const SPAN_TABLES = ["spans", "model_calls", "tool_calls"] as const;
