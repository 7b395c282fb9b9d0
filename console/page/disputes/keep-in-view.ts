export function keepInView(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: "nearest" });
}
