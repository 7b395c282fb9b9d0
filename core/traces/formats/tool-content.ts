import { fieldsOf, jsonOf, textOf, type Json } from "./json/fields.ts";
import { tryRecord } from "./json/parse-record.ts";

/** A value that may have been logged as JSON within a string. Other text stays text. */
export function decoded(logged: unknown, place: string): Json {
  const parsed = typeof logged === "string" ? tryRecord(logged, place) : undefined;
  return jsonOf(parsed === undefined ? logged : parsed);
}

/** Parts that are all text become one text, so that a result reads the same in every format. */
export function resultOf(content: unknown): Json {
  const isText =
    Array.isArray(content) &&
    content.length > 0 &&
    content.every((part) => /^(\w+_)?text$/.test(textOf(fieldsOf(part).type)));
  return isText ? textOf(content) : jsonOf(content);
}
