import type { DuckDBConnection } from "@duckdb/node-api";
import { GroundsealError, messageOf } from "../../../base/errors.ts";
import { openDatabase, type Database } from "../database.ts";
import type { Jobs, SessionPlan } from "../messages.ts";
import { hasPositions, inOrder, POSITION } from "../positions.ts";
import { quoteName, quoteText } from "../../sql/quote.ts";
import { unusable } from "../../engine/unusable.ts";
import { pinClock } from "./clock.ts";
import { findValues, searchedIn, type Searched } from "./find-values.ts";
import type { KqlSession } from "./kql-session.ts";
import { columnsOf, runQuery } from "./run-query.ts";
import { inspectQuery, type Scope } from "./guard.ts";

/** Enough for each of many concurrent runs to have a clock of its own. */
const MAX_SESSIONS = 32;

interface Session extends Database, Scope {
  plan: SessionPlan;
  /** The SELECTs that stand in for some of its relations at present. */
  altered: Map<string, string>;
  searched: Map<string, Searched>;
  kql?: KqlSession;
}

/** The jobs that need a session. Those entered last stay open. */
export function openSessions(): Pick<Jobs, "enter" | "columns" | "describeKql" | "query" | "find"> {
  const sessions = new Map<string, Session>();
  let entered: Session | undefined;
  function current(): Session {
    if (!entered) throw new Error("No session was entered.");
    return entered;
  }
  return {
    async enter(plan) {
      entered = sessions.get(plan.key) ?? (await openSession(plan));
      sessions.delete(plan.key);
      sessions.set(plan.key, entered);
      for (const [key, oldest] of [...sessions].slice(0, -MAX_SESSIONS)) {
        sessions.delete(key);
        oldest.close();
      }
      return null;
    },
    columns: (relation) => columnsOf(current().connection, relation),
    describeKql: async () => (await kqlOf(current())).describe(),
    async query(job) {
      await alter(current(), job.altered);
      if (job.isKql) return (await kqlOf(current())).query(job);
      return runQuery(current().connection, current(), job);
    },
    async find({ table, values }) {
      const { connection, plan, searched } = current();
      await alter(current());
      // A view may make any number of rows, and others each time.
      const isSmall = plan.isSmall && Object.hasOwn(plan.tables, table);
      const known = searched.get(table) ?? (await searchedIn(connection, table, isSmall));
      searched.set(table, known);
      return findValues(connection, known, values);
    },
  };
}

/** The translator is loaded only here, so SQL never waits for it. */
async function kqlOf(session: Session): Promise<KqlSession> {
  const { connection, plan } = session;
  if (!plan.kql) throw new Error("This session does not speak KQL.");
  const { openKqlSession } = await import("./kql-session.ts");
  return (session.kql ??= await openKqlSession(connection, session, plan.kql));
}

/** Views and macros find a table by its name when they run, so they follow. */
async function alter(
  { connection, plan, altered }: Session,
  selects: Record<string, string> = {},
): Promise<void> {
  const wanted = new Map(Object.entries(selects));
  for (const [name, original] of Object.entries({ ...plan.tables, ...plan.views })) {
    const select = wanted.get(name) ?? original;
    if (select === (altered.get(name) ?? original)) continue;
    await defineView(connection, plan, name, select);
    altered.set(name, select);
  }
}

async function defineView(
  connection: DuckDBConnection,
  plan: SessionPlan,
  name: string,
  select: string,
): Promise<void> {
  const define = (view: string, as: string): Promise<unknown> =>
    connection.run(`CREATE OR REPLACE VIEW ${quoteName(view)} AS ${as}`);
  if (hasPositions(plan, name)) {
    await define(inOrder(name), select);
    await define(
      name,
      `SELECT * EXCLUDE (${quoteName(POSITION)}) FROM ${quoteName(inOrder(name))}`,
    );
  } else await define(name, select);
}

async function openSession(plan: SessionPlan): Promise<Session> {
  const database = await openDatabase({
    // DuckDB gives up cleanly a little before the process would be ended.
    memory_limit: `${Math.floor(plan.limits.memoryMiB * 0.8)}MiB`,
    temp_directory: "",
  });
  const { connection } = database;
  const tables = Object.keys(plan.tables);
  const relations = [
    ...tables,
    ...Object.keys(plan.views),
    ...(plan.kql ? tables.map(inOrder) : []),
  ];
  try {
    for (const [name, file] of Object.entries(plan.databases)) await attach(database, name, file);
    await connection.run("SET enable_external_access = false; SET lock_configuration = true");
    if (plan.clock !== undefined) await pinClock(connection, plan.clock);
    for (const [name, select] of Object.entries(plan.tables)) {
      await defineView(connection, plan, name, select);
    }
    const scope = await defineAll(connection, plan, relations);
    return { ...database, ...scope, plan, altered: new Map(), searched: new Map() };
  } catch (error) {
    database.close();
    throw error;
  }
}

async function attach({ connection }: Database, name: string, file: string): Promise<void> {
  try {
    await connection.run(`ATTACH ${quoteText(file)} AS ${name} (READ_ONLY)`);
  } catch (error) {
    throw new GroundsealError(
      "store-damaged",
      `The loaded evidence cannot be opened: ${messageOf(error)}`,
      "Delete .groundseal/evidence. It is only a cache, and is made again.",
    );
  }
}

interface Definition {
  name: string;
  title: string;
  /** What the guard is shown: an environment's SQL is trusted no more than an agent's. */
  select: string;
  statement: string;
}

/** Creates an environment's views and macros, which may use each other in any order. */
async function defineAll(
  connection: DuckDBConnection,
  { path, views, macros }: SessionPlan,
  relations: readonly string[],
): Promise<Scope> {
  const scope = { relations, usingChance: new Set<string>() };
  let pending: Definition[] = [
    ...Object.entries(macros).map(([signature, body]) => ({
      name: signature.replace(/\(.*/s, "").trim(),
      title: `macro ${signature}`,
      select: `SELECT (${body}\n)`,
      statement: `CREATE MACRO ${signature} AS (${body}\n)`,
    })),
    ...Object.entries(views).map(([name, select]) => ({
      name,
      title: `view ${name}`,
      select,
      statement: `CREATE VIEW ${quoteName(name)} AS ${select}`,
    })),
  ];
  while (pending.length > 0) {
    const failed: (Definition & { cause: string })[] = [];
    for (const definition of pending) {
      const cause = await tryToDefine(connection, definition, scope);
      if (cause !== undefined) failed.push({ ...definition, cause });
    }
    if (failed.length === pending.length) {
      throw unusable(
        ...failed.map(({ title, cause }) => ({ path, message: `${title}: ${cause}` })),
      );
    }
    pending = failed;
  }
  return scope;
}

/** DuckDB takes a definition only after those that it uses, so their use of chance is known by then. */
async function tryToDefine(
  connection: DuckDBConnection,
  { name, select, statement }: Definition,
  scope: Scope & { usingChance: Set<string> },
): Promise<string | undefined> {
  try {
    const { refusal, usesChance } = await inspectQuery(connection, select, scope);
    if (usesChance) scope.usingChance.add(name.toLowerCase());
    if (refusal === undefined) await connection.run(statement);
    return refusal;
  } catch (error) {
    return messageOf(error).split("\n\n")[0]?.replaceAll("\n", " ");
  }
}
