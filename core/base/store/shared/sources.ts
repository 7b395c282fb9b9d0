import type { StoredSource, TraceStore } from "../trace-store.ts";
import type { Database } from "./database.ts";

export function sourceQueries(
  database: Database,
): Pick<TraceStore, "sources" | "source" | "addSource"> {
  const { packHash, unpackHash } = database.dialect;
  const columns = `${unpackHash("id")} AS id, file, format, size`;
  return {
    sources: () => database.rows(`SELECT ${columns} FROM sources ORDER BY serial`),
    async source(id) {
      const [source] = await database.rows<StoredSource & { chunkList: Buffer }>(
        `SELECT ${columns}, chunk_list AS "chunkList" FROM sources
         WHERE sources.id = ${packHash("$1")}`,
        [id],
      );
      return source;
    },
    async addSource({ id, file, format, size }, chunkList) {
      const sql = `INSERT INTO sources (id, file, format, size, chunk_list)
        VALUES (${packHash("$1")}, $2, $3, $4, $5) ON CONFLICT DO NOTHING RETURNING serial`;
      const added = await database.transact(
        (connection) => connection.rows(sql, [id, file, format, size, chunkList]),
        // So that the list only ever grows at its end.
        { lock: "sources" },
      );
      return added.length > 0;
    },
  };
}
