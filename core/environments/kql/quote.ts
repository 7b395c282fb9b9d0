/** A string literal. Kusto reads JSON's escapes, and has more line breaks than JSON escapes. */
export function quoteText(text: string): string {
  return JSON.stringify(text).replace(
    /[\u0085\u2028\u2029]/g,
    (lineBreak) => `\\u${lineBreak.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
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
