import type { Hash } from "../../../../schemas/primitives.ts";
import type { Tables } from "../inventory.ts";
import type { Database } from "./database.ts";

export function postgresTables(database: Database): Tables {
  return {
    select(sql, values) {
      let place = 0;
      return database.rows(
        sql.replaceAll("?", () => `$${++place}`),
        values,
      );
    },
    blobHashes: async () =>
      (await database.tuples<[Hash]>("SELECT hash FROM blobs ORDER BY hash")).flat(),
    // The server's files are its administrator's to check, with pg_amcheck.
    fileFaults: () => Promise.resolve([]),
  };
}
