import canonicalize from "canonicalize";

/** Deeper values, and so cycles, are left to the library. */
const MAX_QUICK_DEPTH = 32;
const MOST_SHAPES = 200;
const MOST_NAMES_KEPT = 50;
const MAY_NEED_ESCAPE = /[^ !#-[\]-\ud7ff\ue000-\uffff]/;
const HALF_A_PAIR = /\p{Cs}/u;

/** JSON as RFC 8785 writes it, which is one text for each meaning. */
export function canonicalJson(value: unknown): string {
  const json = quickly(value, 0);
  if (json !== undefined) return json;
  try {
    return canonicalize(value) ?? "";
  } catch {
    // RFC 8785 refuses half a surrogate pair, and text that was cut short can end in one.
    const escaped = JSON.stringify(value, (_name, member: unknown) =>
      typeof member === "string" ? JSON.stringify(member) : member,
    );
    return `escaped ${canonicalize(JSON.parse(escaped)) ?? ""}`;
  }
}

/** Ordinary data, in a fraction of the library's time. Nothing if any part of it is unusual. */
function quickly(value: unknown, depth: number): string | undefined {
  if (typeof value === "string") return quoted(value);
  if (typeof value === "number") return Number.isFinite(value) ? String(value) : undefined;
  if (typeof value === "boolean" || value === null) return String(value);
  if (typeof value !== "object" || depth > MAX_QUICK_DEPTH) return undefined;
  if (Array.isArray(value)) return listOf(value, depth);
  return isPlainObject(value) ? objectOf(value, depth) : undefined;
}

function quoted(text: string): string | undefined {
  if (!MAY_NEED_ESCAPE.test(text)) return `"${text}"`;
  return HALF_A_PAIR.test(text) ? undefined : JSON.stringify(text);
}

function listOf(items: readonly unknown[], depth: number): string | undefined {
  const texts = items.map((item) => quickly(item, depth + 1));
  // The library writes a gap in a list as nothing, and `includes` finds gaps too.
  return texts.includes(undefined) ? undefined : `[${texts.join(",")}]`;
}

function objectOf(object: Record<string, unknown>, depth: number): string | undefined {
  let members = "";
  for (const { name, opening } of shapeOf(object).members) {
    const member = object[name];
    if (member === undefined) continue;
    const text = quickly(member, depth + 1);
    if (opening === undefined || text === undefined) return undefined;
    members += `${members && ","}${opening}${text}`;
  }
  return `{${members}}`;
}

/** What objects with the same names, in the same order, have in common. */
interface Shape {
  names: string[];
  /** Sorted by name, each with the text that stands before its value. */
  members: { name: string; opening: string | undefined }[];
}

/** The latest shape under each first name. Objects are mostly written by the thousand of a kind. */
const shapes = new Map<string | undefined, Shape>();

function shapeOf(object: object): Shape {
  const names = Object.keys(object);
  const known = shapes.get(names[0]);
  if (known?.names.length === names.length && known.names.every((name, at) => name === names[at]))
    return known;
  const members = names.toSorted().map((name) => {
    const text = quoted(name);
    return { name, opening: text && `${text}:` };
  });
  const shape = { names, members };
  if (shapes.size >= MOST_SHAPES) shapes.clear();
  if (names.length <= MOST_NAMES_KEPT) shapes.set(names[0], shape);
  return shape;
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  return Object.getPrototypeOf(value) === Object.prototype;
}
