import type { z } from "zod";

// What others send is read loosely: a member that is missing or of another type is undefined.

export type JsonObject = Record<string, unknown>;

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Nothing if the text is no JSON, or does not fit the schema. */
export function parseJsonAs<Value>(text: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

/** A string as it is, and any other value as JSON. */
export function jsonText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** `path` is names with dots between them. */
export function memberAt(value: unknown, path: string): unknown {
  return path
    .split(".")
    .reduce((parent, name) => (isObject(parent) ? parent[name] : undefined), value);
}

/** The first of the paths that holds some text. */
export function textAt(value: unknown, ...paths: string[]): string | undefined {
  return paths
    .map((path) => memberAt(value, path))
    .find((member): member is string => typeof member === "string" && member !== "");
}

/** The first of the paths that holds a number. */
export function numberAt(value: unknown, ...paths: string[]): number | undefined {
  return paths.map((path) => memberAt(value, path)).find((member) => typeof member === "number");
}

export function listAt(value: unknown, path: string): unknown[] {
  const member = memberAt(value, path);
  return Array.isArray(member) ? member : [];
}

/** Also escapes what JSON allows as it is, but a terminal would obey or a reader take for a line break. */
export function jsonLine(value: unknown): string {
  return JSON.stringify(value).replace(/[\u007F-\u009F\u2028-\u202E\u2066-\u2069]/g, unicodeEscape);
}

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
