import type { SeatReply } from "../../../../schemas/judge.ts";
import type { Hash } from "../../../../schemas/primitives.ts";
import type { ReplyStore } from "../store.ts";
import type { Database } from "./database.ts";

export function replyQueries(database: Database): ReplyStore {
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
    councilNote: async (key) =>
      (await read("SELECT note FROM council_notes WHERE key = $1", key)) ?? null,
    addCouncilNote: (key, note) => add("council_notes", key, note),
  };
}
