import { codeIdentity } from "../system/code-identity.ts";
import { placesIn } from "../system/collections.ts";
import { sha256 } from "../system/hash.ts";
import { readMemoFile, writeMemoFile, type MemoEntries, type MemoName } from "./memo-file.ts";
import { recall } from "./memory.ts";
import type { Workspace } from "./workspace.ts";

/** Working out a few values again costs less than rewriting a large file. */
const MOST_UNSAVED = 32;
const MOST_UNSAVED_SHARE = 0.01;

/** Values of plain JSON that outlast the process, each under the hash of its own inputs. */
export interface Memo<Value> {
  /** In the order of the keys. */
  known: readonly (Value | undefined)[];
  /** Returns the value to use, since equal values share one object. Never alter it. */
  set(key: string, value: Value): Value;
  /**
   * Keeps the values of its keys, and forgets the others. False, with nothing kept, if the shared
   * inputs have changed since it was opened.
   */
  close(): Promise<boolean>;
}

interface Table<Value> {
  entries: MemoEntries<Value>;
  unsaved: number;
}

/**
 * `sharedInputs` names all that the values rest on besides their keys. A change of those, or of the
 * code, empties the memo. Nothing unless the workspace has a memory.
 */
export async function openMemo<Value extends object>(
  workspace: Workspace,
  name: MemoName,
  keys: MemoEntries<Value>["keys"],
  sharedInputs: () => Promise<unknown>,
): Promise<Memo<Value> | undefined> {
  const { memory } = workspace;
  if (!memory) return undefined;
  const basisNow = async (): Promise<string> =>
    sha256(JSON.stringify([codeIdentity(), name, await sharedInputs()]));
  const basis = await basisNow();
  const path = ["memo", name.dataset, name.environment, name.purpose];
  const table = await recall<Table<Value>>(workspace, path, basis, async () => ({
    entries: memory.readsCache
      ? await readMemoFile(workspace, name, basis, keys)
      : { keys: [], values: [] },
    unsaved: 0,
  }));
  const { keys: earlier, values } = table.entries;
  const known = placesIn(earlier, keys).map((at) => (at < 0 ? undefined : values[at]));
  const added = new Map<string | null | undefined, Value>();
  const distinct = new Map<string, Value>();
  return {
    known,
    set(key, value) {
      const hash = sha256(JSON.stringify(value));
      const shared = distinct.get(hash) ?? value;
      distinct.set(hash, shared);
      added.set(key, shared);
      return shared;
    },
    async close() {
      if ((await basisNow()) !== basis) return false;
      table.entries = { keys, values: known.map((value, at) => value ?? added.get(keys[at])) };
      table.unsaved += added.size;
      if (table.unsaved <= Math.min(MOST_UNSAVED, MOST_UNSAVED_SHARE * keys.length)) return true;
      table.unsaved = 0;
      await writeMemoFile(workspace, name, basis, table.entries);
      return true;
    },
  };
}
