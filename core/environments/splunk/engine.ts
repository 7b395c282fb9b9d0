import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { SplunkSettings } from "../../../schemas/engines/splunk.ts";
import type { EvidenceDescription, QueryResult } from "../../../schemas/query.ts";
import type { CallRemarks } from "../../../schemas/transcript.ts";
import { conditionsKey, type Conditions } from "../../dataset/cases.ts";
import { messageOf, type GroundsealError } from "../../base/errors.ts";
import type { Snapshot } from "../../dataset/integrity.ts";
import { mapConcurrently, plural, unique } from "../../base/values.ts";
import { compareBytewise } from "../../base/system.ts";
import { definitionPath, ENVIRONMENT_FILE, homeOf, type Workspace } from "../../base/workspace.ts";
import type { Engine, EvidenceView, QueryOptions, QueryOutcome, Survey } from "../engine/engine.ts";
import { unusable } from "../engine/unusable.ts";
import { unsafeAddress } from "./credentials.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { cell, columnsOf, extentsOf, type Range } from "./indexes.ts";
import { listMacros, type Macro } from "./macros.ts";
import { serviceAt, type Service } from "./service.ts";
import { isWriting, prepareSearch } from "./spl/prepare.ts";
import { runJob } from "./job.ts";
import { Refusal } from "./spl/tokens.ts";
import { justAfter } from "./spl/times.ts";

/** A worker lives through many edits, and an old view is cheap to make again. */
const MAX_VIEWS = 1000;

export function openSplunk(workspace: Workspace): Engine {
  const views = new Map<string, EvidenceView>();
  return {
    async open(snapshot, conditions) {
      const key = conditionsKey(snapshot, conditions);
      const known = views.get(key);
      if (known) return known;
      const context = await contextOf(workspace, conditions, snapshot);
      // This also tries the address and the credentials, before any agent is paid for.
      const view = viewOf(context, await listMacros(context.service));
      if (views.size >= MAX_VIEWS) views.clear();
      views.set(key, view);
      return view;
    },
    survey: async (snapshot, conditions) =>
      survey(await contextOf(workspace, conditions, snapshot)),
    async fingerprint(conditions, window, snapshot) {
      const { service, indexes } = await contextOf(workspace, conditions, snapshot);
      return fingerprintOf(service, indexes, window);
    },
    close: () => Promise.resolve(),
  };
}

async function contextOf(
  workspace: Workspace,
  conditions: Conditions,
  snapshot?: Snapshot,
): Promise<SearchContext> {
  const { service: settings, environment, tables, clock } = conditions;
  if (settings?.engine !== "splunk") throw new Error(`${environment} is not on Splunk.`);
  const path = snapshot
    ? definitionPath(snapshot.dataset, environment)
    : `${environment}/${ENVIRONMENT_FILE}`;
  const invalid = (message: string): GroundsealError => unusable({ path, message });
  const problem = problemWith(settings, conditions);
  if (problem) throw invalid(problem);
  const ca =
    settings.caFile === undefined
      ? undefined
      : await readFile(resolve(homeOf(workspace).root, settings.caFile)).catch((error: unknown) => {
          throw invalid(`caFile: ${messageOf(error)}`);
        });
  return {
    service: serviceAt(settings, ca),
    settings,
    conditions,
    indexes: unique([...settings.indexes, ...tables.map(({ name }) => name)]).sort(compareBytewise),
    now: clock === undefined ? undefined : Date.parse(clock),
  };
}

function problemWith(settings: SplunkSettings, { tables }: Conditions): string | undefined {
  const writing = settings.allowCommands.find((name) => isWriting(name.toLowerCase()));
  if (writing) return `allowCommands: ${writing} writes or reaches out, so it cannot be allowed`;
  const changed = tables.find(({ files, replaced }) => files.length > 1 || replaced);
  if (changed) return `${changed.name}: Splunk is only read, so no case can add events to it`;
  return unsafeAddress(settings);
}

async function survey(context: SearchContext): Promise<Survey[]> {
  const { service, indexes } = context;
  const range = visibleRange(context);
  const visible = await extentsOf(service, indexes, range);
  const later =
    range.latest === undefined
      ? undefined
      : await extentsOf(service, indexes, { earliest: range.latest });
  return unique([...visible.keys(), ...(later?.keys() ?? [])]).map((table) => {
    const span = visible.get(table)?.span;
    const laterRows = later?.get(table)?.rows ?? 0;
    return { table, timeColumn: "_time", laterRows, ...(span && { span }) };
  });
}

const DESCRIBED_EVENTS = 10_000;

/** One environment's Splunk, under one task's conditions. */
export interface SearchContext {
  service: Service;
  settings: SplunkSettings;
  conditions: Conditions;
  /** None stands for all. */
  indexes: string[];
  now: number | undefined;
}

function visibleRange({ now }: SearchContext): Range {
  return now === undefined ? {} : { latest: justAfter(now) };
}

export function viewOf(context: SearchContext, macros: readonly Macro[]): EvidenceView {
  let description: Promise<EvidenceDescription> | undefined;
  return {
    describe: () =>
      (description ??= describe(context, macros).catch((error: unknown) => {
        description = undefined;
        throw error;
      })),
    query: (text, options = {}) => query(context, text, options),
  };
}

async function describe(
  context: SearchContext,
  macros: readonly Macro[],
): Promise<EvidenceDescription> {
  const { service, indexes, conditions } = context;
  const range = visibleRange(context);
  const extents = [...(await extentsOf(service, indexes, range))];
  return {
    language: "spl",
    dialect: "Splunk SPL, where each table is an index (index=NAME)",
    clock: conditions.clock,
    tables: await mapConcurrently(extents, 2, async ([name, { rows }]) => ({
      name,
      kind: "table" as const,
      description: conditions.tables.find((table) => table.name === name)?.description,
      rows,
      timeColumn: "_time",
      columns: await columnsOf(service, name, range, DESCRIBED_EVENTS),
    })),
    macros: macros.map(({ signature }) => signature),
  };
}

async function query(
  context: SearchContext,
  text: string,
  options: QueryOptions,
): Promise<QueryOutcome> {
  const { service, settings, conditions, now } = context;
  const { maxRows = conditions.queryLimits.rows, signal } = options;
  const { seconds } = conditions.queryLimits;
  const clock = now === undefined ? undefined : { now, timeZone: settings.timeZone };
  const notes: string[] = [];
  let sent: string | undefined;
  const remarks = (): CallRemarks => ({
    ...(sent !== undefined && sent !== text && { sent }),
    ...(notes.length > 0 && { notes }),
  });
  try {
    const prepared = prepareSearch(text, { clock, allowCommands: settings.allowCommands });
    sent = prepared.search;
    notes.push(...prepared.notes);
    const job = { search: sent, now, ...visibleRange(context), maxRows, seconds, signal };
    const { result, warnings } = await runJob(service, job);
    const rows = now !== undefined && notes.length > 0 ? eventsUpTo(now, result) : result.rows;
    const later = result.rows.length - rows.length;
    if (later > 0) notes.push(`Left out: ${plural(later, "event")} later than the clock.`);
    notes.push(...warnings.map((warning) => `Splunk warned: ${warning}`));
    return { ok: true, result: { ...result, rows }, ...remarks() };
  } catch (error) {
    if (signal?.aborted) return { ok: false, message: "The search was cancelled.", ...remarks() };
    if (error instanceof Refusal) return { ok: false, message: error.message, ...remarks() };
    throw error;
  }
}

/** The last defence, for time that could not be rewritten. It cannot reach into a total. */
function eventsUpTo(now: number, { rows }: QueryResult): QueryResult["rows"] {
  return rows.filter((row) => !(cell(row, "_raw") && Date.parse(cell(row, "_time")) > now));
}
