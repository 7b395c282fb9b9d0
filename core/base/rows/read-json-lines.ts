import { JsonCursor, JsonError } from "./json-cursor.ts";
import { MappingRows } from "./mapping-rows.ts";
import type { Entry } from "./cells.ts";
import { readLines, type TextFile } from "./text-file.ts";

export async function* readJsonLines(
  file: TextFile,
  columns: readonly string[],
): AsyncGenerator<Entry> {
  const rows = new MappingRows(columns);
  for await (const [text, line] of readLines(file)) {
    if (/^\s*(#|\/\/)/.test(text)) continue;
    const cursor = new JsonCursor(text, line);
    try {
      while (cursor.hasMore()) {
        yield rows.entry(cursor.value(), line);
        if (cursor.hasMore()) cursor.take(",");
      }
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      yield { kind: "problem", line, message: `not valid JSON: ${error.message}` };
    }
  }
}
