// Lists, text, counts and units. The console's page uses these too, so they need nothing of Node.
export {
  allInOrder,
  groupBy,
  inBatches,
  mapConcurrently,
  mean,
  oncePer,
  placesIn,
  sum,
  unique,
  uniqueByValue,
} from "./system/collections.ts";
export { escapeRegExp, plural, quote, shellWord, truncate, withCommas } from "./system/text.ts";
export { dollars, fileSize, percent } from "./system/units.ts";
