import type { Hash } from "../../../../schemas/primitives.ts";
import { sha256 } from "../../system/hash.ts";
import type { Store } from "../store.ts";
import type { Database } from "./database.ts";

// Of all datasets together, which SQLite tells without reading any run.
const EXTENT = "SELECT (SELECT count(*) FROM runs), (SELECT max(serial) FROM runs)";
// Their order is left open, since another one only costs a stamp that differs. The `||` keeps the
// planner from an index that lacks the ids.
const IDS =
  "SELECT max(serial), string_agg(substr(id, 1, 16), '') FROM runs WHERE dataset || '' = $1";
const REVISED_GRADES =
  "SELECT serial, criterion_key, revision, grade FROM grades WHERE revision > 0";

/** Fewer are read in less time than a thread takes to start. */
const RUNS_WORTH_A_THREAD = 50_000;

/** An open store only gains runs, so their ids are read again only when there are more of them. */
export function runsStamper(database: Database, revisionOf: Store["revision"]): Store["runsStamp"] {
  const lastIds = new Map<string, { extent: string; ids: Promise<Hash> }>();
  const lastStamps = new Map<string, { revision: string; stamp: Hash }>();
  const read = async (sql: string): Promise<string> => JSON.stringify(await database.tuples(sql));

  async function hashOfIds(dataset: string, isAhead: boolean): Promise<Hash> {
    const [[runs, newest] = [0, null]] = await database.tuples<[number, number | null]>(EXTENT);
    const [extent, known] = [`${runs} ${newest}`, lastIds.get(dataset)];
    if (known?.extent === extent) return known.ids;
    const reading =
      isAhead && runs >= RUNS_WORTH_A_THREAD && database.tuplesAside
        ? database.tuplesAside(IDS, [dataset])
        : database.tuples(IDS, [dataset]);
    const ids = reading.then((rows) => sha256(String(rows)));
    lastIds.set(dataset, { extent, ids });
    ids.catch(() => lastIds.delete(dataset));
    return ids;
  }

  return async (dataset, { ahead = false } = {}) => {
    const revision = await revisionOf();
    const known = lastStamps.get(dataset);
    if (known?.revision === revision) return known.stamp;
    const ids = await hashOfIds(dataset, ahead);
    const store = await read(database.dialect.identity);
    const stamp = sha256([store, ids, await read(REVISED_GRADES)].join("\n"));
    lastStamps.set(dataset, { revision, stamp });
    return stamp;
  };
}
