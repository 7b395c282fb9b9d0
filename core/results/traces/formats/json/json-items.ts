import type { Log, Warn } from "../format.ts";
import { ItemScanner } from "./item-scanner.ts";
import { logText, trimmedRange } from "./log-text.ts";
import { closeJson, parseRecord, tryRecord } from "./parse-record.ts";

export interface JsonItem {
  value: unknown;
  index: number;
  /** Absent if the log had to be unpacked or decoded, or if the item is cut off. */
  bytes?: { start: number; end: number };
  /** The log ends within this item, which was closed after its last whole value. */
  isCutOff?: true;
}

/**
 * The elements of the list at a path of keys (`[]` is the top), one at a time, or none if there is
 * no such list. An object there yields each member as an object of its own.
 */
export async function* jsonItems(
  log: Log,
  path: readonly string[],
  warn: Warn,
): AsyncGenerator<JsonItem> {
  const { chunks, offset } = await logText(log);
  const scanner = new ItemScanner(log.name, path);
  let index = 0;
  for await (const chunk of chunks) {
    for (const item of scanner.scan(chunk)) {
      const text = item.content.toString();
      if (text.trim() === "") continue;
      const where = `${log.name} at /${[...path, index].join("/")}`;
      const value = parseRecord(scanner.isObject ? `{${text}}` : text, where);
      yield {
        value,
        index: index++,
        ...(offset !== undefined && {
          bytes: trimmedRange(text, offset + item.start, item.content),
        }),
      };
    }
    // Only after the top list can more text be told from the rest of the document.
    if (scanner.state === "absent" || (scanner.state === "finished" && path.length > 0)) return;
  }
  if (scanner.state === "finished") return;
  warn(`${log.name} is cut off. It was read as far as it goes.`);
  const rest = (scanner.isObject ? "{" : "") + scanner.rest().content.toString();
  const closed = closeJson(rest);
  const value = tryRecord(closed ?? rest, log.name);
  if (value !== undefined) yield { value, index, ...(closed !== undefined && { isCutOff: true }) };
}
