import { useSyncExternalStore } from "react";
import { useSession } from "./use-session.ts";

const listeners = new Set<() => void>();
/** What the browser's storage refused, being full or switched off. */
const unsaved = new Map<string, string | null>();

function subscribe(onChange: () => void): () => void {
  listeners.add(onChange);
  return () => listeners.delete(onChange);
}

function read(key: string): string | null {
  try {
    return unsaved.has(key) ? (unsaved.get(key) ?? null) : localStorage.getItem(key);
  } catch {
    return null;
  }
}

function write(key: string, text: string | null): void {
  try {
    if (text === null) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, text);
  }
  for (const listener of listeners) listener();
}

/** Text that survives a reload, until it is discarded. */
export function useDraft(
  name: string,
  initial = "",
): [text: string, setText: (text: string) => void, discard: () => void] {
  const key = `groundseal:1:${useSession().workspace.id}:${name}`;
  const text = useSyncExternalStore(subscribe, () => read(key));
  return [text ?? initial, (next) => write(key, next), () => write(key, null)];
}
