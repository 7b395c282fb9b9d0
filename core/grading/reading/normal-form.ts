import { createHash } from "node:crypto";

export const MAX_ANSWER_LENGTH = 120;
const HASH_LENGTH = 12;

export function isAscii(text: string): boolean {
  return Buffer.byteLength(text) === text.length;
}

/** One spelling for texts that differ only in white space or Unicode composition. */
export function singleSpaced(text: string): string {
  // Composing takes quadratic time on a run of marks, and no language has one this long.
  const composed = isAscii(text) || /\p{M}{32}/u.test(text) ? text : text.normalize("NFC");
  return composed.replace(/\s{2,}|[^\S ]/g, " ").trim();
}

export function normalText(text: string, caseSensitive: boolean): string {
  return singleSpaced(caseSensitive ? text : text.toLowerCase());
}

/** A long answer becomes its beginning and a hash, so that different answers stay different. */
export function shortForm(answer: string): string {
  if (answer.length <= MAX_ANSWER_LENGTH) return answer;
  const hash = createHash("sha256").update(answer).digest("hex").slice(0, HASH_LENGTH);
  const beginning = answer.slice(0, MAX_ANSWER_LENGTH - HASH_LENGTH - 2);
  return `${beginning.replace(/[\ud800-\udbff]$/, "")}…#${hash}`;
}
