// The browser's two stores. What one refuses, being full or switched off, lasts until a reload.
const listeners = new Set<() => void>();

export function onStoredChange(listener: () => void): () => void {
  listeners.add(listener);
  addEventListener("storage", listener);
  return () => {
    listeners.delete(listener);
    removeEventListener("storage", listener);
  };
}

interface TextStore {
  get: (key: string) => string | null;
  set: (key: string, text: string | null) => void;
  keys: () => string[];
}

function storeIn(area: "sessionStorage" | "localStorage"): TextStore {
  const unsaved = new Map<string, string | null>();
  function orElse<Value>(use: (storage: Storage) => Value, fallback: () => Value): Value {
    try {
      return use(window[area]);
    } catch {
      return fallback();
    }
  }
  return {
    get: (key) =>
      unsaved.has(key)
        ? (unsaved.get(key) ?? null)
        : orElse(
            (storage) => storage.getItem(key),
            () => null,
          ),
    set(key, text) {
      unsaved.delete(key);
      orElse(
        (storage) => (text === null ? storage.removeItem(key) : storage.setItem(key, text)),
        () => void unsaved.set(key, text),
      );
      for (const listener of listeners) listener();
    },
    keys: () => [...unsaved.keys(), ...orElse(Object.keys, () => [])],
  };
}

/** It survives a reload, and no other tab can touch it. */
export const tabStore = storeIn("sessionStorage");
export const browserStore = storeIn("localStorage");
