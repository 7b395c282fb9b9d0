// Reads just enough of a query, in SQL or a piped language, to tell what it filters by from what it
// could hand back as if it were evidence. It needs no engine, so it serves imported calls too.

import { SQL_LEXEMES } from "../../environments/languages.ts";
import { readPipedQuery } from "./piped-query.ts";
import { blanked, tokensOf, words, type QueryText } from "./tokens.ts";

/** Tokens are read in lower case, so strings must end at the same places whatever their case. */
const LEXEMES = SQL_LEXEMES.map(
  ([kind, rule]) => [kind, new RegExp(rule, `${rule.flags}i`)] as const,
);
const SYMBOLS = /\|\||[()|;]/;

const QUERY_START =
  /^[\s(]*(?:select|with|from|values|table|pivot|unpivot|describe|summarize|show|print|datatable|let|row)\b|\|\s*(?:where|project|extend|summarize|eval|stats|keep|take|limit|count)\b/i;
/** ES|QL opens so too, and is read as SQL is. */
const OPENS_AS_SQL =
  /^[\s(]*(?:select|with|from|values|table|pivot|unpivot|describe|summarize|show|row)\s+(?!\|)/i;

/** What follows these picks or sorts rows, and cannot become a part of one. */
const FILTERING = words("where on having qualify order limit offset when take");
const PRODUCING = words("select from join values then else union except intersect | ;");
const MAKES_ROWS = words("values unnest range generate_series select with print datatable row");

/** Nothing if the text is no query. */
export function readQuery(text: string): QueryText | undefined {
  const code = blanked(text, LEXEMES);
  const piped = OPENS_AS_SQL.test(code) ? undefined : readPipedQuery(text);
  if (piped) return piped;
  if (!QUERY_START.test(code)) return undefined;
  const tokens = tokensOf(code, LEXEMES, SYMBOLS);
  const isEmptyByDesign = /\b(?:limit|take)\s+0\b|\b(?:where|and)\s+(?:false\b|1\s*=\s*[02]\b)/i;
  const readsEvidence = namesTable(tokens) && !isEmptyByDesign.test(code);
  return { supplied: suppliedBy(tokens), readsEvidence, code };
}

function suppliedBy(tokens: readonly string[]): string[] {
  const supplied: string[] = [];
  // One scope for each open bracket or CASE. Nothing leaves a scope that lies within a filter.
  let scope = { isWithinFilter: false, isFiltering: false };
  const outer: (typeof scope)[] = [];
  for (const [position, token] of tokens.entries()) {
    if (token === "(" || token === "case") {
      outer.push(scope);
      scope = { isWithinFilter: scope.isFiltering, isFiltering: scope.isFiltering };
    } else if (token === ")" || token === "end") scope = outer.pop() ?? scope;
    else if (FILTERING.has(token)) scope.isFiltering = true;
    else if (PRODUCING.has(token)) scope.isFiltering = scope.isWithinFilter;
    else if (!scope.isFiltering) supplied.push(...literalOf(token, tokens[position - 1], tokens));
  }
  return supplied.filter((literal) => literal.trim() !== "");
}

function literalOf(token: string, before: string | undefined, all: readonly string[]): string[] {
  if (/^\d/.test(token)) return [token];
  if (token.startsWith("$")) return [token.replace(/^\$\w*\$|\$\w*\$$/g, "")];
  if (/^e?'/.test(token)) return [token.slice(token.indexOf("'") + 1, -1).replaceAll("''", "'")];
  // Double quotes hold a column's name in SQL, and text in the piped languages.
  const isText = token.startsWith('"') && (before === "as" || all.includes("|"));
  return isText ? [token.slice(1, -1)] : [];
}

function namesTable(tokens: readonly string[]): boolean {
  const [first = ""] = tokens;
  if (tokens.includes("|") && !MAKES_ROWS.has(first)) return true;
  const ownNames = tokens.filter((_, at) => tokens[at + 1] === "as" && tokens[at + 2] === "(");
  return tokens.some((token, at) => {
    if (!/^(?:from|join|table|(?:un)?pivot|describe|summarize)$/.test(token)) return false;
    const name = tokens[at + 1] ?? "(";
    return name !== "(" && !MAKES_ROWS.has(name) && !ownNames.includes(name);
  });
}
