import { truncate } from "../../base/system/text.ts";

/** Nothing here saw what such a variant was given: its tools, its limits, or the truth itself. */
export function importedCaution(variants: readonly string[]): string | false {
  const names = truncate(variants.join(", "), 300);
  return variants.length > 0 && `Imported, so not run under this dataset's conditions: ${names}.`;
}
