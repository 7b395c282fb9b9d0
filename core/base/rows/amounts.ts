/** How data frames and spreadsheets write an empty cell. */
export function isMissingValue(text: string): boolean {
  return /^(nan|#?n\/a|na|null|none|[-–—])$/i.test(text);
}

/**
 * Takes `$0.25`, `0,25`, `1,250.5` and `1.250,5`, but not `1,250`, which is one number in London
 * and another in Paris.
 */
export function parseAmount(text: string): number | undefined {
  const typed = text.normalize("NFKC").replace(/^\$ ?/, "");
  if (/^[1-9]\d{0,2},\d{3}$/.test(typed)) return undefined;
  const digits = ungrouped(typed).replace(",", ".");
  const isNumber = /^(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(digits);
  return isNumber && Number.isFinite(Number(digits)) ? Number(digits) : undefined;
}

function ungrouped(text: string): string {
  if (/^\d{1,3}(,\d{3})+\.\d+$/.test(text)) return text.replaceAll(",", "");
  if (/^\d{1,3}(\.\d{3})+,\d+$/.test(text)) return text.replaceAll(".", "");
  return /^\d{1,3}( \d{3})+([.,]\d+)?$/.test(text) ? text.replaceAll(" ", "") : text;
}
