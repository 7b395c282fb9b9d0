import type { ChunkStore } from "../chunk-store.ts";
import type { StoredSource, TraceStore } from "../trace-store.ts";
import type { Database } from "./database.ts";

export function postgresTraces(database: Database, chunks: ChunkStore): TraceStore {
  return {
    ...chunks,
    sources: () => database.rows("SELECT id, file, format, size FROM sources ORDER BY serial"),
    async source(id) {
      const [source] = await database.rows<StoredSource & { chunkList: Buffer }>(
        `SELECT id, file, format, size, chunk_list AS "chunkList" FROM sources WHERE id = $1`,
        [id],
      );
      return source;
    },
    addSource: ({ id, file, format, size }, chunkList) =>
      database.transact(
        async (connection) => {
          const added = await connection.rows(
            `INSERT INTO sources VALUES (DEFAULT, $1, $2, $3, $4, $5)
             ON CONFLICT DO NOTHING RETURNING serial`,
            [id, file, format, size, chunkList],
          );
          return added.length > 0;
        },
        // So that the list only ever grows at its end.
        { lock: "sources" },
      ),
    async bytesUsed() {
      const [row] = await database.tuples<[number]>(
        `SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class
         WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r'`,
      );
      return row?.[0] ?? 0;
    },
  };
}
