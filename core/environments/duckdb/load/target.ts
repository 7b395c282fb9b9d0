import { statSync } from "node:fs";
import type { DuckDBConnection } from "@duckdb/node-api";
import type { Column } from "../../../../schemas/loaded-evidence.ts";
import { sum } from "../../../base/system/collections.ts";
import { quoteText } from "../../sql/quote.ts";

const SMALL_SOURCE_BYTES = 4 * 2 ** 20;
/** Parquet types that only DuckDB's latest format holds. */
const NEW_TYPES = /VARIANT|GEOMETRY/;

/** Small blocks keep a small table small, but each repeats its dictionary, which slows a scan. */
export function blockSizeFor(sources: string[]): number {
  return sum(sources.map((file) => statSync(file).size)) < SMALL_SOURCE_BYTES ? 2 ** 16 : 2 ** 18;
}

/** Creates the database that is written, under the name `target`. */
export async function attachTarget(
  connection: DuckDBConnection,
  { database, columns, blockSize }: { database: string; columns: Column[]; blockSize: number },
): Promise<void> {
  const isNew = columns.some(({ shape }) => typeof shape === "string" && NEW_TYPES.test(shape));
  // Later formats take longer to compress text, and make it no smaller.
  const format = quoteText(isNew ? "latest" : "v1.2.0");
  await connection.run(
    `ATTACH ${quoteText(database)} AS target (BLOCK_SIZE ${blockSize}, STORAGE_VERSION ${format})`,
  );
}
