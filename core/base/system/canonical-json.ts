import canonicalize from "canonicalize";

/** Deeper values, and so cycles, are left to the library. */
const MAX_QUICK_DEPTH = 32;
const MOST_INSERTION_SORTED = 16;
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
  for (const name of sortedNames(object)) {
    const member = object[name];
    if (member === undefined) continue;
    const nameText = quoted(name);
    const memberText = quickly(member, depth + 1);
    if (nameText === undefined || memberText === undefined) return undefined;
    members += `${members && ","}${nameText}:${memberText}`;
  }
  return `{${members}}`;
}

/** Most objects have a few members, and `sort` takes longer to set out than those take to insert. */
function sortedNames(object: object): string[] {
  const names = Object.keys(object);
  if (names.length > MOST_INSERTION_SORTED) return names.sort();
  for (let next = 1; next < names.length; next++) {
    const name = names[next] ?? "";
    let at = next;
    for (; at > 0 && (names[at - 1] ?? "") > name; at--) names[at] = names[at - 1] ?? "";
    names[at] = name;
  }
  return names;
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  return Object.getPrototypeOf(value) === Object.prototype;
}
