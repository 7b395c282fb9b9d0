import { readFile } from "node:fs/promises";
import { GroundsealError } from "../../../base/errors.ts";
import { plural, withCommas } from "../../../base/values.ts";
import { quoteName, quoteText } from "../../kql/quote.ts";
import type { PackedTable } from "./pack-table.ts";
import type { Session } from "./session.ts";

export interface Staging {
  table: PackedTable;
  /** The name that it has until the swap. */
  name: string;
  folder: string;
}

/** Fills a table under its temporary name, and proves that the service kept every row and value. */
export async function stageTable(
  session: Session,
  staging: Staging,
  onProgress?: (text: string) => void,
): Promise<void> {
  const { table, folder } = staging;
  const target = quoteName(staging.name);
  const schema = table.columns.map(({ name, type }) => `${quoteName(name)}:${type}`).join(", ");
  const properties = `folder=${quoteText(folder)}, docstring=${quoteText(table.description)}`;
  await session.command(
    `.create table ${target} (${schema}) with (${properties})`,
    `create ${table.name}`,
  );
  let sent = 0;
  for (const { file, rows } of table.batches) {
    const csv = await readFile(file, "utf8");
    await session.command(
      `.ingest inline into table ${target} <|\n${csv}`,
      `take the rows of ${table.name}`,
    );
    sent += rows;
    onProgress?.(`${table.name}: ${withCommas(sent)} of ${plural(table.rows, "row")}`);
  }
  await requireWhole(session, staging);
}

async function requireWhole(session: Session, { table, name }: Staging): Promise<void> {
  const typed = table.columns
    .map((column, at) => ({ ...column, sent: table.filled[at] ?? 0 }))
    .filter(({ type }) => type !== "string" && type !== "dynamic");
  const checks = [
    { what: "rows", count: "count()", sent: table.rows },
    ...typed.map(({ name: column, sent }) => ({
      what: `values of ${column}`,
      count: `countif(isnotnull(${quoteName(column)}))`,
      sent,
    })),
  ];
  const counts = checks.map(({ count }, at) => `n${at} = ${count}`).join(", ");
  const [row] = await session.query(
    `${quoteName(name)} | summarize ${counts}`,
    `count ${table.name}`,
  );
  for (const [at, { what, sent }] of checks.entries()) {
    const kept = Number(row?.[`n${at}`]);
    if (kept === sent) continue;
    const message = `Kusto holds ${kept} ${what} for ${table.name}, and ${sent} were sent. No table was replaced.`;
    throw new GroundsealError("outage", message, "`.show ingestion failures` may give the cause.");
  }
}
