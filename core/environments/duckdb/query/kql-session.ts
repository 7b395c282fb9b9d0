// KQL on a session's tables. It is translated here, where the limits of time and memory hold too.
import type { DuckDBConnection } from "@duckdb/node-api";
import { truncate } from "../../../base/values.ts";
import type { QueryOutcome } from "../../engine/engine.ts";
import { guardQuery } from "../../kql/guard.ts";
import { translateOnData } from "../../kql/translate/probes.ts";
import { kqlResult } from "../../kql/translate/result.ts";
import { translatorFor, type Translation, type Translator } from "../../kql/translate/translate.ts";
import { quoteName } from "../../sql/quote.ts";
import { failedTranslation, gapAt } from "../kql-gaps.ts";
import type { KqlPlan, KqlRelations, QueryJob } from "../messages.ts";
import { inspectQuery, type Scope } from "./guard.ts";
import { describeKql } from "./kql-definitions.ts";
import { schemaOf, withSelects } from "./kql-schema.ts";
import { isPastLimit, runQuery } from "./run-query.ts";

const MOST_FAULTS_SHOWN = 3;

export interface KqlSession {
  describe(): Promise<KqlRelations>;
  query(job: QueryJob): Promise<QueryOutcome>;
}

/** It takes seconds, most of them at the first query, and no query is to be charged for those. */
export function loadParser(): void {
  translatorFor({ tables: [], functions: [] })("print n = 1 | count");
}

export async function openKqlSession(
  connection: DuckDBConnection,
  scope: Scope,
  plan: KqlPlan,
): Promise<KqlSession> {
  const schema = await schemaOf(connection, plan);
  let usual: Translator | undefined;

  async function query({
    text,
    maxRows,
    wholeMilliseconds,
    selects = {},
    altered = {},
  }: QueryJob): Promise<QueryOutcome> {
    const added = Object.keys(selects);
    const views = Object.keys(altered).filter((name) => Object.hasOwn(plan.views, name));
    const translate =
      added.length + views.length > 0
        ? translatorFor(await withSelects(connection, schema, { added, views }))
        : (usual ??= translatorFor(schema));
    const readable = { ...scope, relations: [...scope.relations, ...added] };
    let translation: Translation;
    try {
      translation = await translateOnData(
        text,
        (written) => translate(written, { clock: plan.clock, limit: maxRows + 1 }),
        (probe) => runQuery(connection, readable, probe),
      );
    } catch {
      return failedTranslation("the translator failed");
    }
    if (translation.kind !== "sql") return refusalOf(translation);

    const outcome = await runQuery(connection, readable, {
      text: translation.sql,
      maxRows,
      wholeMilliseconds,
    });
    if (outcome.ok) return { ...outcome, result: kqlResult(translation, outcome.result) };
    // DuckDB's own words would quote the SQL.
    const kind = /^[\w ]+ Error/.exec(outcome.message)?.[0] ?? "a refusal";
    return isPastLimit(outcome.message) ? outcome : failedTranslation(`DuckDB gave ${kind}`);
  }

  return {
    describe: () => describeKql(connection, schema, plan),
    async query(job) {
      const guarded = guardQuery(job.text);
      return guarded.ok ? whileDefined(connection, scope, job, query) : guarded;
    },
  };
}

/** The job's SELECTs are views for as long as it runs, if they pass the guard as any query must. */
async function whileDefined(
  connection: DuckDBConnection,
  scope: Scope,
  job: QueryJob,
  query: KqlSession["query"],
): Promise<QueryOutcome> {
  const selects = Object.entries(job.selects ?? {});
  try {
    for (const [name, select] of selects) {
      const { refusal } = await inspectQuery(connection, select, scope);
      if (refusal !== undefined) return { ok: false, message: refusal };
      const created = await connection
        .run(`CREATE VIEW ${quoteName(name)} AS ${select}`)
        .catch(() => undefined);
      if (!created) return failedTranslation("DuckDB refused a rule");
    }
    return await query(job);
  } finally {
    for (const [name] of selects) await connection.run(`DROP VIEW IF EXISTS ${quoteName(name)}`);
  }
}

function refusalOf(translation: Exclude<Translation, { kind: "sql" }>): QueryOutcome {
  switch (translation.kind) {
    case "gap":
      return gapAt(translation);
    case "beyond":
      return { ok: false, message: `The query ${translation.reason}.` };
    case "faults": {
      const shown = translation.faults
        .slice(0, MOST_FAULTS_SHOWN)
        .map(
          ({ line, column, message }) =>
            `Line ${line}, column ${column}: ${truncate(message, 500)}`,
        );
      return { ok: false, message: shown.join(" ") };
    }
  }
}
