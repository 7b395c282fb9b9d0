import { inBatches } from "../../base/system/collections.ts";
import { ID_SEPARATOR } from "../engine/engine.ts";
import { quoteName, quoteText } from "../kql/quote.ts";
import type { Dialect } from "../engine/dialect.ts";
import { kqlRuleFault } from "../kql/rule-guard.ts";
import { readKqlExclusion, readKqlRule } from "./read-kql-rule.ts";

/** `strcat` takes 64 arguments. */
const MOST_JOINED = 32;

const asText = (field: string): string => `tostring(${quoteName(field)})`;

function joined(texts: readonly string[], separator: string): string {
  if (texts.length <= 1) return texts[0] ?? '""';
  if (texts.length <= MOST_JOINED) return `strcat(${texts.join(`, ${quoteText(separator)}, `)})`;
  const parts = [...inBatches(texts, MOST_JOINED)].map((part) => joined(part, separator));
  return joined(parts, separator);
}

export const kql: Dialect = {
  language: "kql",
  name: "KQL",
  aQuery: "a query in KQL",
  idTypes: /^(string|guid|int|long)$/,
  hasIdAmong: (fields, ids, separator = ID_SEPARATOR) =>
    `${joined(fields.map(asText), separator)} in (${ids.map(quoteText).join(", ")})`,
  rows: (table, condition) =>
    `${quoteName(table)}${condition === undefined ? "" : ` | where ${condition}`}`,
  texts(table, fields, condition) {
    const columns = fields.map((field) => `${quoteName(field)} = ${asText(field)}`);
    return `${kql.rows(table, condition)} | project ${columns.join(", ")}`;
  },
  count: (table) => `${quoteName(table)} | summarize events = count()`,
  distinctValues: (table, column) =>
    `${quoteName(table)} | project value = ${asText(column)} | where isnotempty(value) | distinct value | order by value asc`,
  rowsMatching: (table, columns, pattern) =>
    `${quoteName(table)} | project text = tolower(${joined(columns.map(asText), " ")}) | where text matches regex ${quoteText(pattern)}`,
  longestGaps: (table, timeColumn, most) =>
    [
      quoteName(table),
      `project later = ${quoteName(timeColumn)}`,
      "order by later asc",
      "extend earlier = prev(later)",
      "where later > earlier",
      "extend gap = later - earlier",
      "order by gap desc, later asc",
      `take ${most}`,
      "project earlier, later",
    ].join(" | "),
  rules: {
    readRule: readKqlRule,
    readExclusion: readKqlExclusion,
    faultOf: kqlRuleFault,
    // A query that begins with statements cannot stand within another, but it can be continued.
    excluding: { narrowed: (exclusion, condition) => `${exclusion}\n| where ${condition}` },
  },
};
