import type { SplunkSettings } from "../../../schemas/engines/splunk.ts";
import type { EvidenceDescription, QueryResult } from "../../../schemas/query.ts";
import type { CallRemarks } from "../../../schemas/transcript.ts";
import type { Conditions } from "../../dataset/cases.ts";
import { mapConcurrently, plural } from "../../base/values.ts";
import type { EvidenceView, QueryOptions, QueryOutcome } from "../engine/engine.ts";
import { cell, columnsOf, extentsOf, type Range } from "./indexes.ts";
import { runJob } from "./job.ts";
import type { Macro } from "./macros.ts";
import type { Service } from "./service.ts";
import { prepareSearch } from "./spl/prepare.ts";
import { Refusal } from "./spl/refusal.ts";
import { justAfter } from "./spl/times.ts";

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

export function visibleRange({ now }: SearchContext): Range {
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
