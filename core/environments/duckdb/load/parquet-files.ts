import type { DuckDBConnection } from "@duckdb/node-api";
import { messageOf } from "../../../base/errors.ts";
import { unusable } from "../../engine/unusable.ts";
import type { StagedFile } from "../messages.ts";
import { quoteName, quoteText } from "../../sql/quote.ts";
import { SEGMENT_ROWS, type Source } from "./source.ts";

/** Each segment skips over those before it, so there must not be many. */
const MAX_SEGMENTS = 16;

export async function parquetSource(
  connection: DuckDBConnection,
  files: StagedFile[],
): Promise<Source> {
  let rows = 0;
  for (const staged of files) rows += await countRows(connection, staged);
  const list = files.map(({ file }) => quoteText(file)).join(", ");
  const from = `read_parquet([${list}], union_by_name = true, hive_partitioning = false)`;
  const described = await connection.runAndReadAll(`DESCRIBE FROM ${from}`);
  const columns = described
    .getRows()
    .map(([field, type]) => ({ field: String(field), shape: String(type) }));

  const values = columns.map(({ field }, index) => `${quoteName(field)} AS c${index}`).join(", ");
  const size = Math.max(SEGMENT_ROWS, Math.ceil(rows / MAX_SEGMENTS));
  const selects = Array.from(
    { length: Math.ceil(rows / size) },
    (_, index) => `SELECT ${values} FROM ${from} LIMIT ${size} OFFSET ${index * size}`,
  );
  return { columns, segments: selects.map((select) => ({ select })) };
}

async function countRows(
  connection: DuckDBConnection,
  { file, path }: StagedFile,
): Promise<number> {
  try {
    const counted = await connection.runAndReadAll(
      `SELECT count(*) FROM read_parquet(${quoteText(file)})`,
    );
    return Number(counted.value(0, 0));
  } catch (error) {
    const [cause = ""] = messageOf(error).replaceAll(file, path).split("\n");
    throw unusable({ path, message: `cannot be read as Parquet: ${cause}` });
  }
}
