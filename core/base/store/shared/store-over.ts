import type {
  ArchiveWriter,
  BlobStore,
  ReplyStore,
  RunWriter,
  Store,
  StoredSource,
  Tables,
  TraceStore,
} from "../store.ts";
import type { ChunkStore } from "../chunk-store.ts";
import type { SeatReply } from "../../../../schemas/judge.ts";
import type { Hash } from "../../../../schemas/primitives.ts";
import type { Database } from "./database.ts";
import { paceQueries } from "./pace.ts";
import type { SummaryRows } from "../run-rows.ts";
import { runReader } from "./read-runs.ts";
import { runQueries } from "./runs.ts";
import { runsStamper } from "./runs-stamp.ts";
import { workQueries } from "./work.ts";

/** What each database does in its own way, mostly for speed. */
export interface OwnParts
  extends
    BlobStore,
    ChunkStore,
    Omit<Tables, "select">,
    Pick<Store, "addGrades" | "setBaselines" | "settleClaim" | "bytesUsed" | "revision"> {
  summaryRows: SummaryRows;
  /** Like `revision`, but it may stay the same after writes that leave `runsStamp` as it is. */
  runsRevision?: Store["revision"];
  /** One transaction: if `write` throws, nothing is added. */
  writeRuns: <Result>(
    dataset: string,
    write: (writer: RunWriter & ArchiveWriter) => Promise<Result>,
  ) => Promise<Result>;
}

export function storeOver(database: Database, own: OwnParts): Store {
  return {
    ...own,
    ...runQueries(database),
    ...runReader(database, own, own.summaryRows),
    ...workQueries(database),
    ...paceQueries(database),
    ...replyQueries(database),
    ...sourceQueries(database),
    runsStamp: runsStamper(database, own.runsRevision ?? (() => own.revision())),
    addRuns: own.writeRuns,
    restore: own.writeRuns,
    tables: {
      select: (sql, values) => database.rows(sql, values),
      blobHashes: () => own.blobHashes(),
      fileFaults: () => own.fileFaults(),
    },
    close: () => database.close(),
  };
}

function replyQueries(database: Database): ReplyStore {
  async function read(sql: string, key: Hash): Promise<unknown> {
    const [row] = await database.tuples<[string]>(sql, [key]);
    return row && (JSON.parse(row[0]) as unknown);
  }
  const add = (table: string, key: Hash, value: object): Promise<void> =>
    database.write(`INSERT INTO ${table} VALUES ($1, $2) ON CONFLICT DO NOTHING`, [
      key,
      JSON.stringify(value),
    ]);
  const seatReply = async (key: Hash): Promise<SeatReply | undefined> =>
    (await read("SELECT reply FROM seat_replies WHERE key = $1", key)) as SeatReply | undefined;

  return {
    seatReply,
    async addSeatReply(key, reply) {
      await add("seat_replies", key, reply);
      return (await seatReply(key)) ?? reply;
    },
    async hasRepliesFromElsewhere({ model, server }) {
      // Unlike LIKE, `replace` takes any text as it is, and both databases have it.
      const rows = await database.rows(
        `SELECT key FROM seat_replies
         WHERE replace(reply, $1, '') <> reply AND replace(reply, $2, '') = reply LIMIT 1`,
        [`"servedBy":{"model":${JSON.stringify(model)},`, JSON.stringify({ model, server })],
      );
      return rows.length > 0;
    },
    councilNote: async (key) =>
      (await read("SELECT note FROM council_notes WHERE key = $1", key)) ?? null,
    addCouncilNote: (key, note) => add("council_notes", key, note),
  };
}

function sourceQueries(database: Database): Pick<TraceStore, "sources" | "source" | "addSource"> {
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
