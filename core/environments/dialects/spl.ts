import { ID_SEPARATOR } from "../engine/engine.ts";
import type { Dialect } from "../engine/dialect.ts";

const quoteText = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;

/** Within an expression, single quotes name a field. Elsewhere double quotes do. */
const valueOf = (field: string): string => `'${field.replace(/['\\]/g, "\\$&")}'`;

/** Joining anything to a missing field gives nothing. */
const asText = (field: string): string => `coalesce(${valueOf(field)}, "")`;

const search = (index: string): string => `search index=${quoteText(index)}`;

export const spl: Dialect = {
  language: "spl",
  name: "SPL",
  aQuery: "a query in SPL",
  // Splunk's fields have no types.
  idTypes: /^/,
  hasIdAmong(fields, ids, separator = ID_SEPARATOR) {
    const id = fields.map(asText).join(` . ${quoteText(separator)} . `);
    // Without the mark, ids of digits are compared as numbers, and long ones are rounded.
    return `in("#" . ${id}, ${ids.map((one) => quoteText(`#${one}`)).join(", ")})`;
  },
  rows: (table, condition) =>
    `${search(table)}${condition === undefined ? "" : ` | where ${condition}`} | fields *`,
  texts: (table, fields, condition) =>
    `${search(table)} | where ${condition} | table ${fields.map(quoteText).join(", ")}`,
  count: (table) => `${search(table)} | stats count AS events`,
  distinctValues: (table, column) =>
    `${search(table)} | eval value = ${valueOf(column)} | stats count BY value | table value`,
  rowsMatching: (table, columns, pattern) =>
    `${search(table)} | eval text = lower(${columns.map(asText).join(' . " " . ')}) | where match(text, ${quoteText(pattern)}) | table text`,
  longestGaps(table, timeColumn, most) {
    const shown = (field: string): string => `strftime(${field}, "%Y-%m-%dT%H:%M:%S%z")`;
    return [
      search(table),
      `eval later = ${valueOf(timeColumn)}`,
      "sort 0 later",
      "streamstats current=f last(later) AS earlier",
      "eval gap = later - earlier",
      "where gap > 0",
      `sort ${most} -gap, later`,
      `eval earlier = ${shown("earlier")}, later = ${shown("later")}`,
      "table earlier, later",
    ].join(" | ");
  },
};
