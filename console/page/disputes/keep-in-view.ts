export function keepInView(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: "nearest" });
}

/** A box that shrinks, as a preview grows beneath it, would hide the field that is being typed in. */
export function keepFocusInView(box: HTMLElement | null): () => void {
  const observer = new ResizeObserver(() => keepInView(box?.querySelector(":focus") ?? null));
  if (box) observer.observe(box);
  return () => observer.disconnect();
}
