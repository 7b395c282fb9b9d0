import canonicalize from "canonicalize";

/** Deeper values, and so cycles, are left to the library. */
const MAX_QUICK_DEPTH = 32;
const UNUSUAL = Symbol("unusual");

/** JSON as RFC 8785 writes it, which is one text for each meaning. */
export function canonicalJson(value: unknown): string {
  const json = quickly(value);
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

/** For ordinary data, `JSON.stringify` writes the same once the members are in order. */
function quickly(value: unknown): string | undefined {
  const sorted = inOrder(value, 0);
  if (sorted === UNUSUAL || sorted === undefined) return undefined;
  const json = JSON.stringify(sorted);
  // It writes half a surrogate pair as an escape.
  return json.includes("\\ud") ? undefined : json;
}

function inOrder(value: unknown, depth: number): unknown {
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number") return Number.isFinite(value) ? value : UNUSUAL;
  if (value === undefined || value === null) return value;
  if (depth > MAX_QUICK_DEPTH) return UNUSUAL;
  if (isPlainObject(value)) return membersInOrder(value, depth);
  if (!Array.isArray(value)) return UNUSUAL;
  const items = value.map((item) => inOrder(item, depth + 1));
  // The library writes a gap in a list as nothing, and `includes` finds gaps too.
  return items.includes(UNUSUAL) || items.includes(undefined) ? UNUSUAL : items;
}

function membersInOrder(object: Record<string, unknown>, depth: number): unknown {
  const sorted: Record<string, unknown> = {};
  for (const name of Object.keys(object).sort()) {
    const member = inOrder(object[name], depth + 1);
    if (member === UNUSUAL || !keepsItsPlace(name)) return UNUSUAL;
    if (member !== undefined) sorted[name] = member;
  }
  return sorted;
}

/** An object lists names that are numbers first, and takes `__proto__` for no member. */
function keepsItsPlace(name: string): boolean {
  const first = name.charAt(0);
  return (first < "0" || first > "9") && name !== "__proto__";
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  return Object.getPrototypeOf(value) === Object.prototype;
}
