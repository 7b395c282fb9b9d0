import type { Hash } from "../../../../schemas/primitives.ts";
import { sha256 } from "../../system/hash.ts";
import type { Store } from "../store.ts";
import type { Database } from "./database.ts";

// Of all datasets together, which SQLite tells without reading any run.
const EXTENT = "SELECT (SELECT count(*) FROM runs), (SELECT max(serial) FROM runs)";
// Their order is left open, since another one only costs a stamp that differs. The `||` keeps the
// planner from an index that lacks the ids.
const IDS = "SELECT max(serial), string_agg(substr(id, 1, 16), '') FROM runs WHERE dataset || '' = $1";
const REVISED_GRADES =
  "SELECT serial, criterion_key, revision, grade FROM grades WHERE revision > 0";

interface Stamped {
  revision: string;
  extent: string;
  ids: Hash;
  stamp: Hash;
}

/** An open store only gains runs, so their ids are read again only when there are more of them. */
export function runsStamper(database: Database, revisionOf: Store["revision"]): Store["runsStamp"] {
  const last = new Map<string, Stamped>();
  const read = async (sql: string, ...values: string[]): Promise<string> =>
    JSON.stringify(await database.tuples(sql, values));
  return async (dataset) => {
    const revision = await revisionOf();
    const known = last.get(dataset);
    if (known?.revision === revision) return known.stamp;
    const extent = await read(EXTENT);
    const ids = known?.extent === extent ? known.ids : sha256(await read(IDS, dataset));
    const store = await read(database.dialect.identity);
    const stamp = sha256([store, ids, await read(REVISED_GRADES)].join("\n"));
    last.set(dataset, { revision, extent, ids, stamp });
    return stamp;
  };
}
