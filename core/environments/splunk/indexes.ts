import type { QueryResult } from "../../../schemas/query.ts";
import { compareBytewise } from "../../base/system.ts";
import type { TimeSpan } from "../engine/engine.ts";
import { runJob, type Search } from "./job.ts";
import type { Service } from "./service.ts";
import { quote, Refusal } from "./spl/tokens.ts";

export type Range = Pick<Search, "earliest" | "latest">;
export type Row = QueryResult["rows"][number];

export interface Extent {
  rows: number;
  span?: TimeSpan;
}

/** A search of ours may read a whole index, so an agent's limits do not apply. */
const OWN_LIMITS = { maxRows: 50_000, seconds: 1800 };

/** Fields that Splunk adds to every event, and that tell nothing of it. */
const INCIDENTAL = /^(_|date_|splunk_server|(linecount|punct|timestartpos|timeendpos)$)/;

export const EXTENT = "count min(_time) as first_time max(_time) as last_time";

/** All the rows of a search that groundseal wrote. */
export async function ownSearch(service: Service, search: string, range: Range): Promise<Row[]> {
  try {
    const { result } = await runJob(service, { search, ...range, ...OWN_LIMITS });
    if (result.truncated) throw new Refusal(`It has over ${OWN_LIMITS.maxRows} results.`);
    return result.rows;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw service.fault(`could not run \`${search}\`: ${error.message}`);
  }
}

/** Of each listed index, or else of each that has events in the range. It reads no event. */
export async function extentsOf(
  service: Service,
  listed: readonly string[],
  range: Range,
): Promise<Map<string, Extent>> {
  const terms = listed.map((name) => `index=${quote(name)}`).join(" OR ") || "index=*";
  const rows = await ownSearch(service, `| tstats ${EXTENT} where ${terms} by index`, range);
  const found = new Map(rows.map((row) => [cell(row, "index"), row]));
  const names = listed.length > 0 ? listed : [...found.keys()].sort(compareBytewise);
  return new Map(names.map((name) => [name, extentIn(found.get(name.toLowerCase()))]));
}

export function extentIn(row: Row | undefined): Extent {
  const rows = Number(cell(row, "count"));
  if (rows === 0) return { rows };
  const time = (name: string): string =>
    new Date(Math.round(Number(cell(row, name)) * 1000)).toISOString();
  return { rows, span: { earliest: time("first_time"), latest: time("last_time") } };
}

/** The fields of an index's events in the range, or of the `newest` of them. */
export async function columnsOf(
  service: Service,
  index: string,
  range: Range,
  newest?: number,
): Promise<QueryResult["columns"]> {
  const sample = newest === undefined ? "" : ` | head ${newest}`;
  const search = `search index=${quote(index)}${sample} | fieldsummary maxvals=1 | where count>0 | table field`;
  const fields = (await ownSearch(service, search, range))
    .map((row) => cell(row, "field"))
    .filter((name) => !INCIDENTAL.test(name))
    .sort(compareBytewise);
  return ["_time", "_raw", ...fields].map((name) => ({ name, type: "string" }));
}

export function cell(row: Row | undefined, name: string): string {
  const value = row?.[name];
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}
