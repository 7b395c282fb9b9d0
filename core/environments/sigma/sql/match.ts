import { inBatches } from "../../../base/system/collections.ts";
import { escapeRegExp } from "../../../base/system/text.ts";
import { quoteText } from "../../sql/quote.ts";
import type { Match, Test, Pattern, Piece } from "../tree.ts";
import { DASHES } from "../transforms.ts";
import { inNetworks } from "./addresses.ts";
import type { FindField } from "./fields.ts";
import { asList, type Operand } from "./operand.ts";

type TestOf<Kind extends Test["kind"]> = Extract<Test, { kind: Kind }>;

/** Given SQL for one text, SQL for whether it passes. */
type Predicate = (text: string) => string;

const FUNCTIONS = { contains: "contains", startswith: "starts_with", endswith: "ends_with" };

/** True or false and never null, so that `not` holds for a row that lacks the field. */
export function matchSql(
  { field, tests }: Match,
  find: FindField,
  spend: (length: number) => void,
): string {
  const operand = find(field);
  const paid = (sql: string): string => {
    spend(sql.length);
    return sql;
  };
  const predicates = predicatesOf(tests, operand);
  const text = operand.isList ? "item" : operand.sql;
  const passes = predicates.map((predicate) => paid(predicate(text))).join(" OR ");
  const alternatives = [
    ...(passes ? [operand.isList ? anyItem(paid(operand.sql), text, passes) : passes] : []),
    ...ofKind(tests, "present").map(({ expected }) =>
      paid(`${expected ? "" : "NOT "}(${operand.present})`),
    ),
    ...ofKind(tests, "field").map((test) => paid(referenceSql(operand, find(test.field), test))),
  ];
  return `coalesce(${alternatives.join(" OR ")}, false)`;
}

function ofKind<Kind extends Test["kind"]>(tests: Test[], kind: Kind): TestOf<Kind>[] {
  return tests.filter((test): test is TestOf<Kind> => test.kind === kind);
}

function predicatesOf(tests: Test[], { isNumber }: Operand): Predicate[] {
  const regexes = [
    ...patternRegexes(ofKind(tests, "pattern")),
    ...ofKind(tests, "regex").map(({ source, flags }) => (flags ? `(?${flags})` : "") + source),
  ];
  const numbers = isNumber ? ofKind(tests, "number") : [];
  const networks = ofKind(tests, "network");
  return [
    ...regexes.map((regex) => (text: string) => `regexp_matches(${text}, ${quoteText(regex)})`),
    ...numbers.map(({ number }) => comparison({ kind: "compare", operator: "=", number })),
    ...ofKind(tests, "compare").map(comparison),
    ...(networks.length > 0 ? [(text: string) => inNetworks(text, networks)] : []),
  ];
}

/** Integers are compared as such, since a DOUBLE confuses those past 2^53. */
function comparison({ operator, number, timePart }: TestOf<"compare">): Predicate {
  const limit = `${operator} ${number}`;
  if (timePart) return (text) => `${timePart}(TRY_CAST(${text} AS TIMESTAMPTZ)) ${limit}`;
  const forms = [
    ["[+-]?\\d{1,18}", "BIGINT"],
    ["0x[0-9a-f]+", "UBIGINT"],
    ...(/[.e]/.test(number) ? [] : [["[+-]?\\d{1,38}", "HUGEINT"] as const]),
    ["[+-]?[\\d.]+(e[+-]?\\d+)?", "DOUBLE"],
  ] as const;
  return (text) => {
    const digits = `lower(trim(${text}))`;
    const cases = forms.map(
      ([form, type]) =>
        `WHEN regexp_full_match(${digits}, '${form}') THEN TRY_CAST(${digits} AS ${type}) ${limit}`,
    );
    return `CASE ${cases.join(" ")} END`;
  };
}

function anyItem(list: string, item: string, passes: string): string {
  return `len(list_filter(${list}, lambda ${item}: ${passes})) > 0`;
}

function referenceSql(own: Operand, other: Operand, { position, cased }: TestOf<"field">): string {
  function compare(...texts: [string, string]): string {
    const sides = texts.map((text) => (cased ? text : `lower(${text})`));
    return position ? `${FUNCTIONS[position]}(${sides.join(", ")})` : sides.join(" = ");
  }
  if (!own.isList && !other.isList) return compare(own.sql, other.sql);
  // A lambda cannot hold a subquery, so both lists are handed in.
  const passes = anyItem("pair[1]", "item", anyItem("pair[2]", "other", compare("item", "other")));
  return anyItem(`[[${asList(own)}, ${asList(other)}]]`, "pair", passes);
}

// Wildcards become RE2 and not LIKE, whose time grows with the power of their number.

/** One pass over a text tries this many patterns. More would outgrow RE2's memory. */
const PATTERNS_PER_REGEX = 50;

const WILDCARDS = { any: ".*", one: ".", dash: `[${DASHES.join("")}]` };

/** Regular expressions that together match what the patterns do. */
function patternRegexes(tests: readonly { pattern: Pattern; cased: boolean }[]): string[] {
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
