import { truncate, withCommas } from "../core/base/values.ts";

export { fileSize, percent } from "../core/base/values.ts";

export type Lines = (string | false | undefined)[];

/** Joins the lines that are there. */
export function lines(...parts: Lines): string {
  return parts.filter((part) => typeof part === "string").join("\n");
}

/** Joins the parts that say something, with an empty line between them. */
export function paragraphs(...parts: Lines): string {
  return parts.filter(Boolean).join("\n\n");
}

export function indent(text: string, depth = 2): string {
  return text.replace(/^(?=.)/gm, " ".repeat(depth));
}

export function oneLine(text: string, length = 100): string {
  return truncate(
    text
      .slice(0, length * 8)
      .replace(/\s+/g, " ")
      .trim(),
    length,
  );
}

/** Aligned columns. Numbers are right-aligned, and so are the columns listed in `right`. */
export function table(rows: (string | number)[][], right: number[] = []): string {
  const cells = rows.map((row) =>
    row.map((cell) =>
      typeof cell === "number" ? withCommas(cell) : cell.replace(/[\n\t]+/g, " "),
    ),
  );
  const columns = (cells[0] ?? []).map((_, column) => ({
    width: cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
    isRight: right.includes(column) || rows.some((row) => typeof row[column] === "number"),
  }));
  return cells
    .map((row) =>
      columns.map(({ width, isRight }, column) =>
        isRight ? (row[column] ?? "").padStart(width) : (row[column] ?? "").padEnd(width),
      ),
    )
    .map((row) => row.join("  ").trimEnd())
    .join("\n");
}

/** The first items, and how many more there are. */
export function firstFew(items: string[], limit = 20): string[] {
  return items.length <= limit
    ? items
    : [...items.slice(0, limit), `… and ${withCommas(items.length - limit)} more`];
}
