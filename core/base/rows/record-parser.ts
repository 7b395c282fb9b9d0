export interface Dialect {
  separator: string;
  /** False for plain TSV, where a quote is a character like any other. */
  hasQuoting: boolean;
  /** Spaces around the separators are layout, not data. */
  isPadded: boolean;
}

export interface TableRecord {
  line: number;
  cells: string[];
  problem?: string;
}

/** Turns the lines of a table into records, each of which may span several lines. */
export class RecordParser {
  readonly #dialect: Dialect;
  #record: TableRecord = { line: 1, cells: [] };
  /** The start of a quoted cell that goes on in the next line. */
  #openCell: string | undefined;

  constructor(dialect: Dialect) {
    this.#dialect = dialect;
  }

  /** The record that is waiting for a closing quote, if any. */
  get unfinished(): { line: number; length: number } | undefined {
    if (this.#openCell === undefined) return undefined;
    return { line: this.#record.line, length: this.#openCell.length };
  }

  /** The record that this line ends, if it ends one. */
  take(text: string, line: number): TableRecord | undefined {
    if (this.#openCell === undefined) this.#record = { line, cells: [] };
    for (let at = 0; at <= text.length; at++) at = this.#takeCell(text, at);
    return this.#openCell === undefined ? this.#record : undefined;
  }

  /** Reads the cell at `start` and returns where it ends. */
  #takeCell(text: string, start: number): number {
    if (this.#openCell !== undefined) return this.#takeQuoted(text, start, start);
    let first = start;
    while (text[first] === " ") first++;
    const isQuoted = this.#dialect.hasQuoting && text[first] === '"';
    return isQuoted ? this.#takeQuoted(text, start, first + 1) : this.#takePlain(text, start);
  }

  #takePlain(text: string, start: number): number {
    const end = this.#nextSeparator(text, start);
    const cell = text.slice(start, end);
    this.#record.cells.push(this.#dialect.isPadded ? cell.trim() : cell);
    return end;
  }

  #takeQuoted(text: string, start: number, inside: number): number {
    let close = text.indexOf('"', inside);
    while (close >= 0 && text[close + 1] === '"') close = text.indexOf('"', close + 2);
    const before = this.#openCell;
    const cell =
      (before ?? "") + text.slice(inside, close < 0 ? undefined : close).replaceAll('""', '"');
    this.#openCell = close < 0 ? `${cell}\n` : undefined;
    if (close < 0) return text.length;

    const end = this.#nextSeparator(text, close + 1);
    if (text.slice(close + 1, end).trim() !== "") {
      const isPartlyQuoted = before === undefined && !cell.includes(this.#dialect.separator);
      if (isPartlyQuoted) return this.#takePlain(text, start);
      this.#record.problem ??= 'text follows a closing quote; write a quote inside a cell as ""';
    }
    this.#record.cells.push(cell);
    return end;
  }

  #nextSeparator(text: string, start: number): number {
    const found = text.indexOf(this.#dialect.separator, start);
    return found < 0 ? text.length : found;
  }
}
