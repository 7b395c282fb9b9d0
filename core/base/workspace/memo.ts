import { codeIdentity } from "../system/code-identity.ts";
import { sha256 } from "../system/hash.ts";
import { readMemoFile, writeMemoFile, type MemoName } from "./memo-file.ts";
import { recall } from "./memory.ts";
import type { Workspace } from "./workspace.ts";

/** Working out a few values again costs less than rewriting a large file. */
const MOST_UNSAVED = 32;
const MOST_UNSAVED_SHARE = 0.01;

/** Values of plain JSON that outlast the process, each under the hash of its own inputs. */
export interface Memo<Value> {
  get(key: string): Value | undefined;
  /** Returns the value to use, since equal values share one object. Never alter it. */
  set(key: string, value: Value): Value;
  /**
   * Keeps what was set, and in time forgets all but `keys`. False, with nothing kept, if the shared
   * inputs have changed since it was opened.
   */
  close(keys: readonly string[]): Promise<boolean>;
}

interface Table<Value> {
  entries: Map<string, Value>;
  unsaved: number;
}

/**
 * `sharedInputs` names all that the values rest on besides their keys. A change of those, or of the
 * code, empties the memo. Nothing unless the workspace has a memory.
 */
export async function openMemo<Value extends object>(
  workspace: Workspace,
  name: MemoName,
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
      ? await readMemoFile(workspace, name, basis)
      : new Map<string, Value>(),
    unsaved: 0,
  }));
  const added = new Map<string, Value>();
  const distinct = new Map<string, Value>();
  return {
    get: (key) => table.entries.get(key),
    set(key, value) {
      const hash = sha256(JSON.stringify(value));
      const shared = distinct.get(hash) ?? value;
      distinct.set(hash, shared);
      added.set(key, shared);
      return shared;
    },
    async close(keys) {
      if ((await basisNow()) !== basis) return false;
      for (const [key, value] of added) table.entries.set(key, value);
      table.unsaved += added.size;
      if (table.unsaved <= Math.min(MOST_UNSAVED, MOST_UNSAVED_SHARE * keys.length)) return true;
      table.entries = only(keys, table.entries);
      table.unsaved = 0;
      await writeMemoFile(workspace, name, basis, table.entries);
      return true;
    },
  };
}

function only<Value>(keys: readonly string[], all: Map<string, Value>): Map<string, Value> {
  const wanted = new Map<string, Value>();
  for (const key of keys) {
    const value = all.get(key);
    if (value !== undefined) wanted.set(key, value);
  }
  return wanted;
}
