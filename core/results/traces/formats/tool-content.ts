import { fieldsOf, jsonOf, textOf, type Json } from "./json/fields.ts";
import { parseRecord } from "./json/parse-record.ts";

/** A value that may have been logged as JSON within a string. Other text, or too deep, stays text. */
export function decoded(logged: unknown): Json {
  try {
    return jsonOf(typeof logged === "string" ? parseRecord(logged, "") : logged);
  } catch {
    return jsonOf(logged);
  }
}

/** Parts that are all text become one text, so that a result reads the same in every format. */
export function resultOf(content: unknown): Json {
  const isText =
    Array.isArray(content) &&
    content.length > 0 &&
    content.every((part) => /^(\w+_)?text$/.test(textOf(fieldsOf(part).type)));
  return isText ? textOf(content) : jsonOf(content);
}
