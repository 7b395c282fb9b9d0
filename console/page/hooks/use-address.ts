import { useSyncExternalStore } from "react";

function subscribe(onChange: () => void): () => void {
  addEventListener("hashchange", onChange);
  return () => removeEventListener("hashchange", onChange);
}

/** The path and the query both live in the hash, since the real query holds the token. */
export function currentAddress(): { path: string; search: string } {
  const [path = "", ...search] = location.hash.slice(1).split("?");
  return { path: path || "/", search: search.join("?") };
}

export function go(href: string, { replace = false } = {}): void {
  const hash = href.startsWith("#") ? href : `#${href}`;
  if (replace) history.replaceState(history.state, "", hash);
  else history.pushState(null, "", hash);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function usePath(): [string, typeof go] {
  return [useSyncExternalStore(subscribe, () => currentAddress().path), go];
}

export function useSearch(): string {
  return useSyncExternalStore(subscribe, () => currentAddress().search);
}
