import { quoteName, quoteText } from "../sql/quote.ts";
import { ID_SEPARATOR } from "../engine/engine.ts";
import type { Dialect } from "../engine/dialect.ts";

const asText = (field: string): string => `CAST(${quoteName(field)} AS VARCHAR)`;

export const sql: Dialect = {
  language: "sql",
  name: "SQL",
  idTypes: /^(VARCHAR|UUID|U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT))$/,
  hasIdAmong(fields, ids, separator = ID_SEPARATOR) {
    const id = fields.map(asText).join(` || ${quoteText(separator)} || `);
    return `(${id}) IN (${ids.map(quoteText).join(", ")})`;
  },
  rows: (table, condition) =>
    `SELECT * FROM ${quoteName(table)}${condition === undefined ? "" : ` WHERE ${condition}`}`,
  texts(table, fields, condition) {
    const columns = fields.map((field) => `${asText(field)} AS ${quoteName(field)}`);
    return `SELECT ${columns.join(", ")} FROM (${sql.rows(table, condition)})`;
  },
  count: (table) => `SELECT count(*) AS events FROM ${quoteName(table)}`,
  distinctValues: (table, column) =>
    `SELECT DISTINCT ${quoteName(column)} AS value FROM ${quoteName(table)} ORDER BY 1`,
  rowsMatching(table, columns, pattern) {
    const rows = `SELECT lower(concat_ws(' ', ${columns.map(asText).join(", ")})) AS text FROM ${quoteName(table)}`;
    return `SELECT text FROM (${rows}) WHERE regexp_matches(text, ${quoteText(pattern)})`;
  },
  longestGaps(table, timeColumn, most) {
    const time = quoteName(timeColumn);
    return `SELECT earlier, later FROM (
       SELECT lag(${time}) OVER (ORDER BY ${time}) AS earlier, ${time} AS later FROM ${quoteName(table)}
     ) WHERE later > earlier ORDER BY later - earlier DESC, later LIMIT ${most}`;
  },
};
