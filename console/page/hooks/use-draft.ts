// Each tab has its own drafts. A copy of each lies on a shelf that all tabs share, so that it
// outlives its tab: one that has written nothing under that name shows the newest from there.
import { useSyncExternalStore } from "react";
import { browserStore, onStoredChange, tabStore } from "./stored-text.ts";
import { useSession } from "./use-session.ts";

const PREFIX = "groundseal:2:";
/** Release 0.1 kept one draft for all tabs, as bare text. */
const firstFormat = (key: string): string => key.replace(PREFIX, "groundseal:1:");

function shelved(key: string): string[] {
  const [list, single] = [browserStore.get(key), browserStore.get(firstFormat(key))];
  if (list !== null) return JSON.parse(list) as string[];
  return single === null ? [] : [single];
}

function shelve(key: string, texts: string[]): void {
  browserStore.set(key, texts.length > 0 ? JSON.stringify(texts) : null);
  browserStore.set(firstFormat(key), null);
}

/** A tab that discarded its draft holds null, and so takes up no other tab's. */
function read(key: string): string | null {
  const own = tabStore.get(key);
  return own === null ? (shelved(key).at(-1) ?? null) : (JSON.parse(own) as string | null);
}

function write(key: string, text: string | null): void {
  const replaced = read(key);
  const others = shelved(key).filter((other) => other !== replaced && other !== text);
  tabStore.set(key, JSON.stringify(text));
  shelve(key, text === null ? others : [...others, text]);
}

// Another tab may have taken this one's copy from the shelf, and written over it.
addEventListener("pagehide", () => {
  for (const key of tabStore.keys().filter((name) => name.startsWith(PREFIX))) {
    const [own, others] = [read(key), shelved(key)];
    if (own !== null && !others.includes(own)) shelve(key, [own, ...others]);
  }
});

/** Text that survives a reload and its tab, until it is discarded. */
export function useDraft(
  name: string,
  initial = "",
): [text: string, setText: (text: string) => void, discard: () => void] {
  const key = `${PREFIX}${useSession().workspace.id}:${name}`;
  const text = useSyncExternalStore(onStoredChange, () => read(key));
  return [text ?? initial, (next) => write(key, next), () => write(key, null)];
}
