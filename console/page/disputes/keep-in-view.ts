export function keepInView(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: "nearest" });
}

/** A box that shrinks, as a preview grows beneath it, would hide the field that is being typed in. */
export function keepFocusInView(box: HTMLElement): () => void {
  const observer = new ResizeObserver(() => keepInView(box.querySelector(":focus")));
  observer.observe(box);
  return () => observer.disconnect();
}
