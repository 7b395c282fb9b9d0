import { JsonCursor, JsonError } from "../../../base/rows/json-cursor.ts";
import type { Value } from "../../../base/rows/value.ts";

/** One JSON value, with its numbers as they were written. Throws a `JsonError`. */
export function parseDocument(json: string): Value {
  // Without the line break, a number at the very end might be cut off.
  const cursor = new JsonCursor(`${json}\n`, 1);
  const value = cursor.value();
  if (cursor.hasMore()) throw new JsonError("more follows the end of the document");
  return value;
}

/** The object or list that a text spells, if it does. */
export function documentIn(text: string): Value | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    return parseDocument(text);
  } catch (error) {
    if (error instanceof JsonError) return undefined;
    throw error;
  }
}
