import { createReadStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import type { CaseLine } from "../../../../schemas/export.ts";
import { cellOf, type Column } from "./columns.ts";

const NOT_TEXT: Partial<Record<Column, string>> = {
  tier: "BIGINT",
  heldBack: "BOOLEAN",
  pinnedVersion: "BIGINT",
  version: "BIGINT",
};

export async function* casesParquet(
  lines: readonly CaseLine[],
  columns: readonly Column[],
): AsyncGenerator<Uint8Array> {
  const folder = await mkdtemp(join(tmpdir(), "groundseal-cases-"));
  try {
    const file = join(folder, "cases.parquet");
    await writeParquet(file, lines, columns);
    yield* createReadStream(file);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function writeParquet(
  file: string,
  lines: readonly CaseLine[],
  columns: readonly Column[],
): Promise<void> {
  const instance = await DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    temp_directory: "",
  });
  const connection = await instance.connect();
  try {
    const typed = columns.map((column) => `"${column}" ${NOT_TEXT[column] ?? "VARCHAR"}`);
    await connection.run(`CREATE TABLE cases (${typed.join()})`);
    const appender = await connection.createAppender("cases");
    for (const line of lines) {
      for (const column of columns) {
        const cell = cellOf(line, column);
        // DuckDB casts the text to its column's type.
        if (cell === undefined) appender.appendNull();
        else appender.appendVarchar(String(cell));
      }
      appender.endRow();
    }
    appender.closeSync();
    await connection.run("COPY cases TO $1 (FORMAT parquet)", [file]);
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}
