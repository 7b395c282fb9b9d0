import { Cells, countMatches, Header, type Entry } from "./cells.ts";
import { textOf, type Mapping, type Value } from "./value.ts";

/** Makes rows of the mappings of one JSON or YAML file. */
export class MappingRows {
  readonly #columns: readonly string[];
  #header = new Header([]);

  constructor(columns: readonly string[]) {
    this.#columns = columns;
  }

  entry(value: Value, line: number): Entry {
    if (isBlank(value)) return { kind: "blank", line };
    if (value.kind !== "mapping") {
      const message = `a row must be an object with named fields, not ${textOf(value).slice(0, 40)}`;
      return { kind: "problem", line, message };
    }
    const names = [...value.entries.keys()];
    const known = this.#header.names;
    if (names.length !== known.length || names.some((name, at) => name !== known[at])) {
      this.#header = new Header(names);
    }
    const cells = new Cells(this.#header, [...value.entries.values()]);
    return { kind: "row", line: value.line, cells };
  }

  /** The rows of a whole document: a list, a mapping that wraps one, or a single row. */
  entries(document: Value, line: number): Entry[] {
    const rows = document.kind === "list" ? document.items : this.#unwrap(document);
    let lastLine = line;
    return (rows ?? [document]).map((row) => {
      const entry = this.entry(row, lastLine);
      lastLine = entry.line;
      return entry;
    });
  }

  /** Whether a list that starts with `first` holds the rows, rather than being a cell of `outer`. */
  holdsRows(outer: Mapping, first: Value | undefined): boolean {
    return first?.kind === "mapping" && this.#matches(first) > this.#matches(outer);
  }

  #unwrap(outer: Value): Value[] | undefined {
    if (outer.kind !== "mapping") return undefined;
    const lists = listsOfMappings(outer);
    const named = lists.filter((items) => this.holdsRows(outer, items[0]));
    if (named.length > 0) return named.flat();
    return lists.length === 1 && this.#matches(outer) === 0 ? lists[0] : undefined;
  }

  #matches({ entries }: Mapping): number {
    return countMatches(entries.keys(), this.#columns);
  }
}

function listsOfMappings({ entries }: Mapping): Value[][] {
  return [...entries.values()].flatMap((value) => {
    if (value.kind === "mapping") return listsOfMappings(value);
    return value.kind === "list" && value.items[0]?.kind === "mapping" ? [value.items] : [];
  });
}

function isBlank(value: Value): boolean {
  if (value.kind === "mapping") return [...value.entries.values()].every(isBlank);
  return value.kind !== "list" && !/\S/.test(textOf(value));
}
