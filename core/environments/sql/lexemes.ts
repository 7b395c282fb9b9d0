import type { LexRule } from "../../base/data.ts";

/** DuckDB's SQL, for reading a query without the engine. Its guard asks the engine's own parser. */
export const SQL_LEXEMES: readonly LexRule[] = [
  ["space", /\s+/y],
  ["comment", /--[^\n]*|\/\*.*?\*\//sy],
  ["string", /[eE]'((?:[^'\\]|\\.|'')*)'/sy],
  ["string", /'([^']*(?:''[^']*)*)'/y],
  ["string", /\$(\w*)\$(.*?)\$\1\$/sy],
  ["quoted", /"([^"]*(?:""[^"]*)*)"/y],
  ["unclosed", /(\/\*).*/sy],
  ["unclosed", /["'`]/y],
  ["number", /\d[\w.]*/y],
  ["name", /[\p{L}_$@.][\p{L}\p{N}_.]*/uy],
  ["symbol", /->>?|::|<>|!?~~?\*?|[=!<>]=|[=!]~|\|\|/y],
];
