import type { QueryLimits } from "../../../schemas/environment.ts";
import type { Problem } from "../../../schemas/error.ts";
import type { EvidenceDescription } from "../../../schemas/query.ts";
import type { Conditions } from "../../dataset/cases.ts";
import { sum, unique } from "../../base/values.ts";
import type { EvidenceView, QueryOptions, QueryOutcome } from "../engine/engine.ts";
import type { ReplayableView } from "../engine/replay.ts";
import type { Alteration } from "../engine/alteration.ts";
import { unusable } from "../engine/unusable.ts";
import { alteredSelects, freshColumns, type Alterable } from "./alter.ts";
import { changedWhileRead, isCurrent, isUnchanged, type Cached } from "./cache/cache.ts";
import { ChildEnded, type Child } from "./child.ts";
import type { FoundColumn, KqlRelations, QueryJob, SessionPlan } from "./messages.ts";
import { closedError, type Pool } from "./pool.ts";
import { loadTables, type LoadedTable, type Loader } from "./tables.ts";
import { eventFinder, searchSelect } from "./search-events.ts";
import { keepOutcome, keptOutcome, outcomeKey } from "./kept-outcomes.ts";
import { failedTranslation } from "./kql-gaps.ts";
import { kqlDescription, kqlPlan, kqlView } from "./kql-view.ts";
import { attachedName, tableSelect } from "./table-select.ts";
import { definitionPath } from "../../base/workspace.ts";

const MAX_QUERY_LENGTH = 1_000_000;
/** For our own searches, which a tight limit on agents must not stop. */
const SEARCH_SECONDS = 600;
const MAX_SMALL_ROWS = 10_000;
/** Trying for a whole result takes at most this, and at most a hundredth of a query's time. */
const WHOLE_MILLISECONDS = 200;

/** A session, and the entries of the cache that it reads. */
interface Prepared extends Alterable {
  entries: Cached[];
  notes: Problem[];
  /** In place of `description`, which is always of the SQL. */
  inKql?: EvidenceDescription;
}

export async function openView(
  loader: Loader,
  conditions: Conditions,
  key: string,
): Promise<EvidenceView> {
  let prepared = await prepare(loader, conditions, key);
  async function read<Result>(work: (evidence: Prepared) => Promise<Result>): Promise<Result> {
    if (!prepared.entries.every(isCurrent)) prepared = await prepare(loader, conditions, key);
    const { entries } = prepared;
    const result = await work(prepared);
    if (entries.every(isUnchanged)) return result;
    throw changedWhileRead();
  }
  const queryOn =
    (alteration?: Alteration, isKql?: boolean): EvidenceView["query"] =>
    (text, options = {}) =>
      read(async (evidence) => {
        const altered = alteration && (await alteredSelects(evidence, alteration));
        return query(loader.pool, evidence.plan, { text, altered, isKql }, options);
      });
  const viewWith = (alteration?: Alteration): EvidenceView => ({
    notes: prepared.notes,
    describe: () => Promise.resolve(prepared.description),
    query: queryOn(alteration),
  });
  const inSql: ReplayableView = {
    ...viewWith(),
    altered: viewWith,
    events: eventFinder((search) =>
      read(async (evidence) => {
        const { plan } = evidence;
        const limits = { ...plan.limits, seconds: Math.max(plan.limits.seconds, SEARCH_SECONDS) };
        const text = await searchSelect(evidence, search);
        return query(loader.pool, { ...plan, limits }, { text }, { maxRows: search.most });
      }),
    ),
    async occurrences(values) {
      const found = await read((evidence) => freshColumns(evidence, { values }));
      return found.map(({ table, column }) => ({ table, column }));
    },
  };
  const { inKql } = prepared;
  return inKql ? kqlView(inSql, inKql, (alteration) => queryOn(alteration, true)) : inSql;
}

async function prepare(loader: Loader, conditions: Conditions, key: string): Promise<Prepared> {
  const { pool, snapshot } = loader;
  const tables = await loadTables(loader, conditions);
  const sources = tables.flatMap(({ parts }) => parts.flatMap(({ visible }) => visible));
  const entries = unique(sources.map(({ from }) => from));
  const path = definitionPath(snapshot.dataset, conditions.environment);
  let plan: SessionPlan = {
    // A session that has a file open must not outlive that file's replacement.
    key: [key, ...entries.map(({ checked }) => checked.stamp)].join(" "),
    path,
    clock: conditions.clock,
    databases: Object.fromEntries(entries.map((entry) => [attachedName(entry), entry.database])),
    tables: Object.fromEntries(
      tables.map((table) => [table.name, tableSelect(table, conditions.language !== undefined)]),
    ),
    views: conditions.views,
    macros: conditions.macros,
    limits: conditions.queryLimits,
    isSmall: sum(tables.map(({ rows }) => rows)) <= MAX_SMALL_ROWS,
    ...(conditions.language && { views: {}, macros: {}, kql: kqlPlan(conditions, tables, path) }),
  };
  const kql = plan.kql && (await pool.use((child) => describeKql(child, plan), plan.key));
  const views = (kql?.views ?? []).flatMap(({ name, select }) =>
    select ? [[name, select] as const] : [],
  );
  if (views.length > 0)
    plan = { ...plan, key: `${plan.key} views`, views: Object.fromEntries(views) };
  // Describing compiles every view and macro, so a broken one is found before any agent asks.
  const description = await pool.use((child) => describe(child, plan, tables), plan.key);
  const notes = [...tables.flatMap((table) => table.notes), ...(kql?.notes ?? [])];
  const inKql = kql && kqlDescription(description, kql);
  return { plan, entries, description, inKql, notes, ...valueFinder(pool, plan) };
}

/** Each search reads all of the evidence, so its answer is kept. */
function valueFinder(pool: Pool, plan: SessionPlan): Pick<Alterable, "find" | "unsearched"> {
  const known = new Map<string, FoundColumn[]>();
  const unsearched = new Set<string>();
  const find: Alterable["find"] = async (values, among) => {
    const key = JSON.stringify([among, values]);
    const kept = known.get(key);
    if (kept) return kept;
    const found: FoundColumn[] = [];
    for (const table of Object.keys(plan[among])) {
      const search = async (child: Child): Promise<FoundColumn[]> => {
        await enter(child, plan);
        if (among === "tables") return child.run("find", { table, values });
        // A view may be too slow to read whole, or fail on some row.
        return child.run("find", { table, values }, plan.limits).catch((error: unknown) => {
          if (pool.isClosed()) throw error;
          unsearched.add(table);
          return [];
        });
      };
      found.push(...(await pool.use(search, plan.key)));
    }
    known.set(key, found);
    return found;
  };
  return { find, unsearched };
}

export function timeColumnOf({ parts }: LoadedTable): string | undefined {
  return parts.find(({ loaded }) => loaded.timeField !== undefined)?.loaded.timeField;
}

async function enter(child: Child, plan: SessionPlan): Promise<void> {
  if (child.session === plan.key) return;
  await child.run("enter", plan);
  child.session = plan.key;
}

async function describeKql(child: Child, plan: SessionPlan): Promise<KqlRelations> {
  await enter(child, plan);
  const hasFunctions = Object.keys({ ...plan.kql?.views, ...plan.kql?.macros }).length > 0;
  if (hasFunctions) await child.run("loadParser", null);
  try {
    return await child.run("describeKql", null, { seconds: SEARCH_SECONDS });
  } catch (error) {
    if (!(error instanceof ChildEnded) || error.reason !== "time") throw error;
    throw unusable({ path: plan.path, message: "its views and macros take too long to translate" });
  }
}

async function describe(
  child: Child,
  plan: SessionPlan,
  tables: LoadedTable[],
): Promise<EvidenceDescription> {
  await enter(child, plan);
  const relations: EvidenceDescription["tables"] = [];
  for (const table of tables) {
    const { name, kind, description, rows } = table;
    const columns = await child.run("columns", name);
    relations.push({ name, kind, description, rows, timeColumn: timeColumnOf(table), columns });
  }
  for (const name of Object.keys(plan.views).sort()) {
    relations.push({ name, kind: "view", columns: await child.run("columns", name) });
  }
  const macros = Object.keys(plan.macros).sort();
  return { language: "sql", dialect: "DuckDB", clock: plan.clock, tables: relations, macros };
}

async function query(
  pool: Pool,
  plan: SessionPlan,
  { text, altered, isKql }: Omit<QueryJob, "maxRows">,
  { maxRows = plan.limits.rows, timeFactor = 1, signal, selects }: QueryOptions,
): Promise<QueryOutcome> {
  if (text.length > MAX_QUERY_LENGTH) {
    return { ok: false, message: "The query is longer than a million characters." };
  }
  const limits = { ...plan.limits, seconds: plan.limits.seconds * timeFactor };
  const job = { text, maxRows, altered, isKql, selects };
  const key = outcomeKey({ ...plan, limits }, job);
  const recall = (): QueryOutcome | undefined =>
    signal?.aborted || pool.isClosed() ? undefined : keptOutcome(key);
  async function attempt(
    child: Child,
    wholeMilliseconds?: number,
  ): Promise<QueryOutcome | ChildEnded> {
    await enter(child, plan);
    try {
      if (isKql) await child.run("loadParser", null, { signal });
      const answered = await child.run(
        "query",
        { ...job, wholeMilliseconds },
        { ...limits, signal },
      );
      keepOutcome(key, answered);
      return answered;
    } catch (error) {
      if (!(error instanceof ChildEnded)) throw error;
      if (pool.isClosed()) throw closedError();
      return error;
    }
  }

  const whole = plan.isSmall ? Math.min(WHOLE_MILLISECONDS, limits.seconds * 10) : undefined;
  // An equal query may have been answered while this one waited for a child.
  let outcome =
    recall() ?? (await pool.use(async (child) => recall() ?? attempt(child, whole), plan.key));
  // Earlier queries or a whole result may have filled the child, or someone killed it. A new child tells.
  if (outcome instanceof ChildEnded && ["memory", "crash"].includes(outcome.reason)) {
    outcome = await pool.useNew(attempt);
  }
  if (!(outcome instanceof ChildEnded)) return outcome;
  if (isKql && outcome.reason === "crash") return failedTranslation("it crashed the engine, twice");
  const message = explain(outcome, limits);
  return { ok: false, message, ...(outcome.reason === "time" && { timedOut: true }) };
}

function explain({ reason }: ChildEnded, { seconds, memoryMiB }: QueryLimits): string {
  return {
    time: `The query was stopped at its limit of ${seconds} s.`,
    memory: `The query was stopped at its limit of ${memoryMiB} MiB of memory.`,
    cancelled: "The query was cancelled.",
    crash: "The query crashed the engine, twice. Make it smaller or simpler.",
  }[reason];
}
