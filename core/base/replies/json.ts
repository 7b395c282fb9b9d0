import { jsonText } from "../system/json.ts";

const MAX_DEPTH = 200;
const MAX_CANDIDATES = 1000;

const STRING = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"`;
const NUMBER = String.raw`-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?`;
const TOKEN = new RegExp(String.raw`[{}[\]]|[\s,:]+|${STRING}|${NUMBER}|true|false|null`, "y");
const OPENING = /[{[]/g;

/**
 * The JSON objects and arrays in a text, last first, whether bare, fenced or amid prose.
 * Numbers come back as the strings that were typed, since parsing would round them.
 */
export function* jsonValues(text: string): Generator {
  for (const { json } of candidatesIn(text)) {
    try {
      yield JSON.parse(json);
    } catch {
      // Brackets that balance may still be prose.
    }
  }
}

/** The same candidates as they were typed. Not all of them need be JSON. */
export function jsonTexts(text: string): string[] {
  return candidatesIn(text).map(({ typed }) => typed);
}

function candidatesIn(text: string): { json: string; typed: string }[] {
  const candidates: { json: string; typed: string }[] = [];
  OPENING.lastIndex = 0;
  for (let opening = OPENING.exec(text); opening; opening = OPENING.exec(text)) {
    const { json, end } = scanValue(text, opening.index);
    if (json !== undefined) candidates.push({ json, typed: text.slice(opening.index, end) });
    OPENING.lastIndex = end;
  }
  return candidates.slice(-MAX_CANDIDATES).reverse();
}

/**
 * Reads tokens until the brackets balance, or up to the first thing that is not JSON. A lenient
 * parser cannot find JSON amid prose: of 1,000 objects that followed a sentence with brackets in
 * it, jsonc-parser returned none.
 */
function scanValue(text: string, start: number): { json?: string; end: number } {
  let json = "";
  let depth = 0;
  let end = start;
  TOKEN.lastIndex = start;
  for (let match = TOKEN.exec(text); match && depth <= MAX_DEPTH; match = TOKEN.exec(text)) {
    const [token] = match;
    end = TOKEN.lastIndex;
    json += /^[-\d]/.test(token) ? `"${token}"` : token;
    if (token === "{" || token === "[") depth += 1;
    if (token === "}" || token === "]") depth -= 1;
    if (depth === 0) return { json, end };
  }
  return { end };
}

/** The text at a dotted path, in the last JSON value that has it. A list stays JSON. */
export function readField(text: string, path: string): string | undefined {
  for (const value of jsonValues(text)) {
    const found = member(value, path) ?? path.split(".").reduce(member, value);
    if (found !== undefined) return found === null ? undefined : jsonText(found);
  }
  return undefined;
}

function member(value: unknown, name: string): unknown {
  if (typeof value !== "object" || value === null || !Object.hasOwn(value, name)) return undefined;
  return (value as Record<string, unknown>)[name];
}

/** Whether the text is one JSON object or array and nothing else. */
export function isJson(text: string): boolean {
  const trimmed = text.trim();
  if (!/^[{[]/.test(trimmed)) return false;
  const { json, end } = scanValue(trimmed, 0);
  return json !== undefined && end === trimmed.length;
}
