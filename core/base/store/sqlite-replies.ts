/* eslint-disable @typescript-eslint/require-await -- SQLite answers at once; the interface allows for a network. */
import type { Database } from "better-sqlite3";
import type { SeatReply } from "../../../schemas/judge.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { ReplyStore } from "./store.ts";

export function sqliteReplies(
  database: Database,
  transact: <Result>(work: () => Promise<Result>) => Promise<Result>,
): ReplyStore {
  const select = database
    .prepare<[Hash], string>("SELECT reply FROM seat_replies WHERE key = ?")
    .pluck();
  const insert = database.prepare("INSERT OR IGNORE INTO seat_replies VALUES (?, ?)");
  const selectNote = database
    .prepare<[Hash], string>("SELECT note FROM council_notes WHERE key = ?")
    .pluck();
  const insertNote = database.prepare("INSERT OR IGNORE INTO council_notes VALUES (?, ?)");

  async function seatReply(key: Hash): Promise<SeatReply | undefined> {
    const json = select.get(key);
    return json === undefined ? undefined : (JSON.parse(json) as SeatReply);
  }
  return {
    seatReply,
    addSeatReply: (key, reply) =>
      transact(async () => {
        insert.run(key, JSON.stringify(reply));
        return (await seatReply(key)) ?? reply;
      }),
    councilNote: async (key) => JSON.parse(selectNote.get(key) ?? "null") as unknown,
    addCouncilNote: (key, note) =>
      transact(async () => {
        insertNote.run(key, JSON.stringify(note));
      }),
  };
}
