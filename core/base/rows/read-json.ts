import { JsonCursor, JsonCutOff, JsonError } from "./json-cursor.ts";
import { MAX_ROW_LENGTH, rowTooLarge } from "./limits.ts";
import { MappingRows } from "./mapping-rows.ts";
import type { Entry } from "./cells.ts";
import { readChunks, readLineBatches, type TextFile } from "./text-file.ts";
import type { Mapping } from "./value.ts";

/** Reads an array of rows, an object that wraps one, or objects that follow one another. */
export async function* readJson(file: TextFile, columns: readonly string[]): AsyncGenerator<Entry> {
  const stream = new JsonStream(file);
  const rows = new MappingRows(columns);
  try {
    while (await stream.hasMore()) {
      if (await stream.read((json) => json.take("["))) yield* readList(stream, rows);
      else if (await stream.read((json) => json.take("{"))) yield* readObject(stream, rows);
      else throw new JsonError('expected "[" or "{"');
    }
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    yield { kind: "problem", line: stream.line, message: `not valid JSON: ${error.message}` };
  } finally {
    await stream.close();
  }
}

async function* readList(stream: JsonStream, rows: MappingRows): AsyncGenerator<Entry> {
  const nextEntry = (json: JsonCursor): Entry | undefined => {
    if (json.take("]")) return undefined;
    const entry = rows.entry(json.value(), json.line);
    json.endMember("]");
    return entry;
  };
  for (let entry; (entry = await stream.read(nextEntry));) yield entry;
}

async function* readObject(stream: JsonStream, rows: MappingRows): AsyncGenerator<Entry> {
  const outer: Mapping = { kind: "mapping", line: stream.line, entries: new Map() };
  let isWrapper = false;
  while (!(await stream.read((json) => json.take("}")))) {
    const name = await stream.read((json) => json.memberName());
    if (outer.entries.has(name)) throw new JsonError(`"${name}" is given twice`);
    if (await stream.read((json) => enterRows(json, outer, rows))) {
      isWrapper = true;
      yield* readList(stream, rows);
    } else {
      outer.entries.set(name, await stream.read((json) => json.value(1)));
    }
    await stream.read((json) => json.endMember("}"));
  }
  if (!isWrapper) yield* rows.entries(outer, outer.line);
}

/** Steps into the next value if it is the list of rows. */
function enterRows(json: JsonCursor, outer: Mapping, rows: MappingRows): boolean {
  if (json.peek() !== "[") return false;
  const { at, line } = json;
  json.take("[");
  const holdsRows = json.peek() === "{" && rows.holdsRows(outer, json.value());
  Object.assign(json, { at: holdsRows ? at + 1 : at, line });
  return holdsRows;
}

/** A cursor over a file. A step that runs out of text is tried again with more. */
export class JsonStream {
  readonly #path: string;
  readonly #chunks: AsyncGenerator<string, void>;
  readonly #json = new JsonCursor("", 1);

  constructor(file: TextFile) {
    this.#path = file.path;
    this.#chunks = readChunks(file);
  }

  get line(): number {
    return this.#json.line;
  }

  async hasMore(): Promise<boolean> {
    while (!this.#json.hasMore()) if (!(await this.#extend())) return false;
    return true;
  }

  async read<Result>(step: (json: JsonCursor) => Result): Promise<Result> {
    for (;;) {
      const { at, line } = this.#json;
      try {
        return step(this.#json);
      } catch (error) {
        if (!(error instanceof JsonCutOff)) throw error;
        Object.assign(this.#json, { at, line });
        if (!(await this.#extend())) throw error;
      }
    }
  }

  async close(): Promise<void> {
    await this.#chunks.return();
  }

  /** At least doubles the unread text, so that a long row is not scanned over and over. */
  async #extend(): Promise<boolean> {
    const unread = this.#json.text.slice(this.#json.at);
    if (unread.length > MAX_ROW_LENGTH) throw rowTooLarge(this.#path, this.line);
    let added = "";
    while (added.length <= unread.length) {
      const chunk = await this.#chunks.next();
      if (chunk.done) break;
      added += chunk.value;
    }
    Object.assign(this.#json, { text: unread + added, at: 0 });
    return added !== "";
  }
}

export async function* readJsonLines(
  file: TextFile,
  columns: readonly string[],
): AsyncGenerator<Entry> {
  const rows = new MappingRows(columns);
  let line = 1;
  for await (const batch of readLineBatches(file)) {
    for (const text of batch) for (const entry of entriesOfLine(text, line++, rows)) yield entry;
  }
}

function entriesOfLine(text: string, line: number, rows: MappingRows): Entry[] {
  if (/^\s*(#|\/\/)/.test(text)) return [];
  const entries: Entry[] = [];
  const cursor = new JsonCursor(text, line);
  try {
    while (cursor.hasMore()) {
      entries.push(rows.entry(cursor.value(), line));
      if (cursor.hasMore()) cursor.take(",");
    }
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    entries.push({ kind: "problem", line, message: `not valid JSON: ${error.message}` });
  }
  return entries;
}
