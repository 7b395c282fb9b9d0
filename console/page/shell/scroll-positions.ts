import { currentAddress } from "../hooks/use-address.ts";

const TAKES_OVER = ["wheel", "touchstart", "pointerdown", "keydown"];

/**
 * A new page starts at its top, and Back or Forward returns to where the reader was. The browser
 * cannot do this, since it scrolls before the view has loaded. Call it before React listens too.
 */
export function keepScrollPositions(): void {
  history.scrollRestoration = "manual";
  const positions = new Map<string, number>();
  let here = currentEntry();
  let returning: AbortController | undefined;

  addEventListener("hashchange", () => {
    const left = here;
    here = currentEntry();
    if (here.id === left.id && here.path === left.path) return;
    returning?.abort();
    positions.set(left.id, scrollY);
    const position = here.id === left.id ? undefined : positions.get(here.id);
    if (position !== undefined) returning = returnTo(position);
    else if (here.path !== left.path) scrollTo(0, 0);
  });
}

/** Names the entry of the browser's history, the first time that it is seen. */
function currentEntry(): { id: string; path: string } {
  if (typeof history.state !== "string") history.replaceState(crypto.randomUUID(), "");
  return { id: String(history.state), path: currentAddress().path };
}

/** Scrolls there whenever the view grows, until the reader takes over. */
function returnTo(position: number): AbortController {
  const returning = new AbortController();
  const { signal } = returning;
  const observer = new ResizeObserver(() => {
    scrollTo(0, position);
    if (Math.abs(scrollY - position) < 1) returning.abort();
  });
  observer.observe(document.body);
  signal.addEventListener("abort", () => observer.disconnect());
  for (const type of TAKES_OVER) addEventListener(type, () => returning.abort(), { signal });
  return returning;
}
