import { text as readText } from "node:stream/consumers";
import { GroundsealError, messageOf } from "../../../../base/errors.ts";
import { replaceScalars } from "../../../../base/data.ts";
import type { Log } from "../format.ts";
import { MAX_NESTING, nestedTooDeeply } from "./limits.ts";

/** An integer with fewer digits is always exact as a number. */
const UNSAFE_DIGITS = 16;
/** A shorter exponent never overflows. */
const HUGE_EXPONENT_DIGITS = 3;

/**
 * Parses JSON. The NaN and Infinity that Python writes are taken as null, and what a number
 * would round or cannot hold, such as a long id or 1e999, as text.
 */
export function parseRecord(text: string, where: string): unknown {
  const { isPlain } = survey(text, where);
  try {
    return JSON.parse(isPlain ? text : replaceScalars(text, plainToken));
  } catch (error) {
    const message = `${where} is not JSON: ${messageOf(error)}.`;
    throw new GroundsealError("invalid-input", message, "Export the log again.");
  }
}

/** As `parseRecord`, but undefined for what is not JSON. */
export function tryRecord(text: string, where: string): unknown {
  try {
    return parseRecord(text, where);
  } catch (error) {
    if (error instanceof GroundsealError && error.code === "invalid-input") return undefined;
    throw error;
  }
}

/** Looks between the strings, so that deep nesting is refused before any of it is built. */
function survey(text: string, where: string): { isPlain: boolean } {
  let [depth, digits, isPlain] = [0, 0, true];
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    digits = character >= "0" && character <= "9" ? digits + 1 : 0;
    if (character === '"') at = endOfString(text, at);
    else if (character === "]" || character === "}") depth--;
    else if (character === "[" || character === "{") {
      if (++depth > MAX_NESTING) throw nestedTooDeeply(where);
    } else if (character === "N" || character === "I") isPlain = false;
    else if (digits === UNSAFE_DIGITS && text[at - digits] !== ".") isPlain = false;
    else if (digits === HUGE_EXPONENT_DIGITS && /[eE+]/.test(text.charAt(at - digits)))
      isPlain = false;
  }
  return { isPlain };
}

function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

function plainToken(token: string): string {
  if (/^(NaN|-?Infinity)$/.test(token)) return "null";
  const number = Number(token);
  const isLost = /^-?\d+$/.test(token)
    ? !Number.isSafeInteger(number)
    : Math.abs(number) === Infinity;
  return isLost ? `"${token}"` : token;
}

/** The value of a part of a log that is one record in UTF-8, or undefined if it is not JSON. */
export async function soleRecord(part: Log): Promise<unknown> {
  return tryRecord(await readText(part.read()), part.name);
}

/** JSON that was cut off, closed after its last whole value. Undefined if nothing is left open. */
export function closeJson(text: string): string | undefined {
  const closers: string[] = [];
  let inString = false;
  let end = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === "\\") at++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = true;
    else if (character === ",") end = at;
    else if (character === "{" || character === "[") {
      closers.push(character === "{" ? "}" : "]");
      end = at + 1;
    } else if (character === "}" || character === "]") {
      closers.pop();
      end = at + 1;
    }
  }
  return closers.length === 0 ? undefined : text.slice(0, end) + closers.reverse().join("");
}
