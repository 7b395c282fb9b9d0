import { DuckDBInstance, type DuckDBConnection } from "@duckdb/node-api";

export interface Database {
  connection: DuckDBConnection;
  close(): void;
}

/** An empty database in memory that keeps UTC and fetches no extension. */
export async function openDatabase(settings: Record<string, string>): Promise<Database> {
  const instance = await DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    ...settings,
  });
  const connection = await instance.connect();
  await connection.run("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'");
  return {
    connection,
    close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}
