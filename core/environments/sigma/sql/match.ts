import { escapeRegExp, inBatches } from "../../../base/values.ts";
import { quoteText } from "../../sql/quote.ts";
import type { Match, Network, Pattern, Piece, Test } from "../tree.ts";
import { DASHES } from "../pattern.ts";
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

// DuckDB's type for addresses is in an extension that would have to be downloaded.

const OCTET = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
const DOTTED = `(?:${OCTET}\\.){3}${OCTET}`;

/** Whether a text is an address in any of the networks. Windows logs IPv4 as `::ffff:10.0.0.1`. */
function inNetworks(text: string, networks: readonly Network[]): string {
  const tests = [4, 6].flatMap((version) => {
    const bound = (bits: bigint): string =>
      version === 4 ? bits.toString() : `'${bits.toString(16).padStart(32, "0")}'`;
    const ranges = networks
      .filter((network) => network.version === version)
      .map(({ first, last }) => `address BETWEEN ${bound(first)} AND ${bound(last)}`);
    if (ranges.length === 0) return [];
    const address = version === 4 ? ipv4Number(text, "(?i)^(?:::ffff:)?") : ipv6Digits(text);
    return [through(address, ranges.join(" OR "))];
  });
  return tests.join(" OR ");
}

/** Passes a value through steps, each of which knows the one before as `address`. */
function through(value: string, ...steps: string[]): string {
  const apply = (list: string, step: string): string =>
    `list_transform(${list}, lambda address: ${step})`;
  return `${steps.reduce(apply, `[${value}]`)}[1]`;
}

/** The dotted address that ends a text, or null. */
function ipv4Number(text: string, before: string): string {
  const octets = `string_split(regexp_extract(${text}, '${before}(${DOTTED})$', 1), '.')`;
  return `list_reduce(TRY_CAST(${octets} AS BIGINT[]), lambda total, octet: total * 256 + octet)`;
}

/** All 32 hexadecimal digits, which sort as the addresses do, or null. */
function ipv6Digits(text: string): string {
  const dotted = ipv4Number("address", ":");
  const inHex = `printf(':%x:%x', ${dotted} >> 16, ${dotted} & 65535)`;
  const zeros = "repeat('0:', 8 - len(regexp_extract_all(address, '[^:]+')))";
  const padded = "list_transform(string_split(address, ':'), lambda part: lpad(part, 4, '0'))";
  return through(
    `lower(split_part(${text}, '%', 1))`,
    `coalesce(regexp_extract(address, '^(.*):', 1) || ${inHex}, address)`,
    "regexp_replace(regexp_replace(address, '^::', '0::'), '::$', '::0')",
    `regexp_replace(address, '::', ':' || ${zeros})`,
    `CASE WHEN regexp_full_match(address, '([0-9a-f]{1,4}:){7}[0-9a-f]{1,4}') THEN array_to_string(${padded}, '') END`,
  );
}
