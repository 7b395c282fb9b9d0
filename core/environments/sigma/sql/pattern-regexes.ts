// Wildcards become RE2 and not LIKE, whose time grows with the power of their number.
import { inBatches } from "../../../base/system/collections.ts";
import { escapeRegExp } from "../../../base/system/text.ts";
import { DASHES } from "../transforms.ts";
import type { Pattern, Piece } from "../tree.ts";

/** One pass over a text tries this many patterns. More would outgrow RE2's memory. */
const PATTERNS_PER_REGEX = 50;

const WILDCARDS = { any: ".*", one: ".", dash: `[${DASHES.join("")}]` };

/** Regular expressions that together match what the patterns do. */
export function patternRegexes(tests: readonly { pattern: Pattern; cased: boolean }[]): string[] {
  return [true, false].flatMap((cased) => {
    const sources = tests.filter((test) => test.cased === cased).map(sourceOf);
    return [...inBatches(sources, PATTERNS_PER_REGEX)].map(
      (batch) => `(?${cased ? "s" : "is"})${batch.join("|")}`,
    );
  });
}

function sourceOf({ pattern }: { pattern: Pattern }): string {
  const isOpen = (index: number): boolean => pattern.at(index)?.kind === "any";
  const inner = pattern.slice(isOpen(0) ? 1 : 0, isOpen(-1) ? -1 : undefined);
  return `${isOpen(0) ? "" : "^"}${inner.map(pieceSource).join("")}${isOpen(-1) ? "" : "$"}`;
}

function pieceSource(piece: Piece): string {
  if (piece.kind !== "text") return WILDCARDS[piece.kind];
  return escapeRegExp(piece.text).replaceAll("\0", "\\x00");
}
