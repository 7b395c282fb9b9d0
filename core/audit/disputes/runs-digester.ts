import type { Hash } from "../../../schemas/primitives.ts";
import { listKey } from "../../base/system/hash.ts";

const ID_BYTES = 32;
/** Enough to tell nearly all ids apart, and few enough to be a small integer. */
const LEAD_BYTES = 3;
const FIRST_CAPACITY = 64;

export interface RunsDigester {
  add(run: { id: Hash; family: string }): void;
  /** The key of the sorted list of every run's "ID FAMILY". */
  digest(): Hash;
}

/** Names a set of runs, whatever order they come in. Ids wait as bytes, a third of their text. */
export function runsDigester(): RunsDigester {
  let ids = Buffer.alloc(FIRST_CAPACITY * ID_BYTES);
  const families: string[] = [];
  const entryAt = (at: number): string =>
    `${ids.toString("hex", at * ID_BYTES, (at + 1) * ID_BYTES)} ${families[at] ?? ""}`;
  const leadAt = (at: number): number => ids.readUIntBE(at * ID_BYTES, LEAD_BYTES);

  function* inOrder(): Generator<string> {
    const leads = Uint32Array.from(families.keys(), leadAt);
    const order = Uint32Array.from(families.keys()).sort(
      (left, right) =>
        (leads[left] ?? 0) - (leads[right] ?? 0) || (entryAt(left) < entryAt(right) ? -1 : 1),
    );
    for (const at of order) yield entryAt(at);
  }

  return {
    add({ id, family }) {
      const end = families.length * ID_BYTES;
      if (end === ids.length) ids = Buffer.concat([ids], 2 * ids.length);
      ids.write(id, end, ID_BYTES, "hex");
      families.push(family);
    },
    digest: () => listKey("runs", inOrder),
  };
}
