export { plural } from "./plural.ts";

export function truncate(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1)}…`;
}

/** Someone's text for a message: short, and on one line. */
export function quote(text: string): string {
  return JSON.stringify(truncate(text, 80));
}

/** `RegExp.escape`, which Node 20 lacks. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** The order of `LC_ALL=C sort`, which no locale changes. */
export function compareBytewise(left: string, right: string): number {
  return Buffer.compare(Buffer.from(left), Buffer.from(right));
}

/** A word that a person can paste into a shell. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
