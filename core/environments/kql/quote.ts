import { unicodeEscape } from "../../base/data.ts";

/** A string literal. Kusto reads JSON's escapes, and has more line breaks than JSON escapes. */
export function quoteText(text: string): string {
  return JSON.stringify(text).replace(/[\u0085\u2028\u2029]/g, unicodeEscape);
}

/** The name of a table, column or database, whatever it holds. */
export function quoteName(name: string): string {
  return `[${quoteText(name)}]`;
}

/** An instant in UTC, with all of its digits if it is so already. */
export function inUtc(instant: string): string {
  return instant.endsWith("Z") ? instant : new Date(instant).toISOString();
}

export function quoteInstant(instant: string): string {
  return `datetime(${inUtc(instant)})`;
}
