// Finds the columns in which values occur, and writes the SQL that puts fresh ones in their place.
import { DuckDBTypeId, type DuckDBConnection, type DuckDBType } from "@duckdb/node-api";
import { freshValue, periodOf, PERIODS_BACK } from "../../engine/alteration.ts";
import { quoteName, quoteText } from "../../sql/quote.ts";
import type { FoundColumn } from "../messages.ts";

const NUMBER_TYPE = /^(U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|FLOAT|DOUBLE|DECIMAL.*)$/;
const TIME_TYPE = /^(DATE|TIMESTAMP.*)$/;

/** One scan. A column with only one such text is then altered by a comparison, which is far faster. */
export async function findValues(
  connection: DuckDBConnection,
  { table, values }: { table: string; values: readonly string[] },
): Promise<FoundColumn[]> {
  const empty = await connection.run(`FROM ${quoteName(table)} LIMIT 0`);
  const candidates = empty.columnNames().flatMap((column, index) => {
    const [name, type] = [quoteName(column), empty.columnType(index)];
    const swap = (cell: string): string => swapped(cell, type, values, 0);
    if (swap(name) === name) return [];
    const isText = type.typeId === DuckDBTypeId.VARCHAR && type.alias === undefined;
    const holds = isText ? matches(name, values) : `${swap(name)} IS DISTINCT FROM ${name}`;
    return { column, name, swap, holds, isText };
  });
  if (candidates.length === 0) return [];
  const bounds = candidates.map(({ name, holds, isText }, index) => ({
    cell: `CASE WHEN ${holds} THEN ${isText ? name : "''"} END AS c${index}`,
    range: `min(c${index}), max(c${index})`,
  }));
  const found = await connection.runAndReadAll(
    `SELECT ${bounds.map(({ range }) => range).join(", ")}
     FROM (SELECT ${bounds.map(({ cell }) => cell).join(", ")} FROM ${quoteName(table)})`,
  );
  return candidates.flatMap(({ column, name, swap, holds, isText }, index) => {
    const [least, most] = [found.value(2 * index, 0), found.value(2 * index + 1, 0)];
    if (typeof least !== "string") return [];
    if (!isText || least !== most || least.includes("\0"))
      return { table, column, holds, fresh: swap(name) };
    return { table, column, holds: `${name} = ${quoteText(least)}`, fresh: swap(quoteText(least)) };
  });
}

/** The cell with fresh values, or `cell` itself if its type can hold none of them. */
function swapped(cell: string, type: DuckDBType, values: readonly string[], depth: number): string {
  if (type.typeId === DuckDBTypeId.STRUCT) {
    const updates = type.entryNames.flatMap((entry) => {
      const field = `struct_extract(${cell}, ${quoteText(entry)})`;
      const fresh = swapped(field, type.typeForEntry(entry), values, depth);
      return fresh === field ? [] : `${quoteName(entry)} := ${fresh}`;
    });
    if (updates.length === 0) return cell;
    return `CASE WHEN ${cell} IS NOT NULL THEN struct_update(${cell}, ${updates.join(", ")}) END`;
  }
  if (type.typeId === DuckDBTypeId.LIST) {
    const item = `list_item_${depth}`;
    const fresh = swapped(item, type.valueType, values, depth + 1);
    return fresh === item ? cell : `list_transform(${cell}, lambda ${item}: ${fresh})`;
  }
  const name = type.alias ?? type.toString();
  if (name === "VARCHAR") return inText(cell, values);
  if (NUMBER_TYPE.test(name)) return inCases(cell, name, values.flatMap(asNumber(cell)));
  if (TIME_TYPE.test(name)) return inCases(cell, name, values.flatMap(asTime(cell)));
  const isNested = /JSON|MAP|UNION|VARIANT|\]/.test(name);
  const text = `CAST(${isNested ? `to_json(${cell})` : cell} AS VARCHAR)`;
  const fresh = isNested ? `TRY_CAST(${inText(text, values)} AS JSON)` : inText(text, values);
  return inCases(cell, name, [[matches(text, values), fresh]]);
}

type Case = [when: string, then: string];

function inCases(cell: string, type: string, cases: readonly Case[]): string {
  if (cases.length === 0) return cell;
  const branches = cases.map(([when, then]) => `WHEN ${when} THEN TRY_CAST(${then} AS ${type})`);
  return `CASE ${branches.join(" ")} ELSE ${cell} END`;
}

function asNumber(cell: string): (value: string) => Case[] {
  return (value) =>
    /^-?(0|[1-9]\d{0,37})(\.\d+)?$/.test(value) ? [[`${cell} = ${value}`, freshValue(value)]] : [];
}

function asTime(cell: string): (value: string) => Case[] {
  return (value) => {
    const period = periodOf(value);
    if (!period) return [];
    const { start, length } = period;
    const earlier = `CAST(${cell} AS TIMESTAMP) - to_milliseconds(${PERIODS_BACK * length})`;
    const micros = `epoch_us(${cell})`;
    return [[`${micros} >= ${start}000 AND ${micros} < ${start + length}000`, earlier]];
  };
}

function matches(text: string, values: readonly string[]): string {
  return `regexp_matches(${text}, ${quoteText(values.map(asWord).join("|"))})`;
}

/** Twice, since a match uses up the character that parts it from the next. */
function inText(text: string, values: readonly string[]): string {
  return [...values, ...values].reduce((inner, value) => {
    const rewrite = quoteText(`\\1${freshValue(value)}\\2`);
    return `regexp_replace(${inner}, ${quoteText(asWord(value))}, ${rewrite}, 'g')`;
  }, text);
}

/** A pattern with a group on each side of the value. It allows for the escapes of JSON in a text. */
function asWord(value: string): string {
  const text = value.trim();
  const literal = text.replace(/\s+|[^\p{L}\p{N}\P{ASCII}]/gu, (mark) => {
    if (/\s/.test(mark)) return String.raw`(?:\s|\\[nrt])+`;
    const escaped = `\\x{${mark.charCodeAt(0).toString(16)}}`;
    return /["/\\]/.test(mark) ? String.raw`\\*${escaped}` : escaped;
  });
  const body = [literal, ...inUtc(text)].join("|");
  return `(?i)(${edge(text.at(0), BEFORE)})(?:${body})(${edge(text.at(-1), AFTER)})`;
}

/** 10.0.0.1 is in neither 10.0.0.15 nor 10.0.0.1.5. */
const BEFORE = {
  letter: String.raw`^|\\[nrt]|[^a-z0-9]`,
  digit: String.raw`^|\\[nrt]|[^a-z0-9.-]|(?:^|\D)[.-]`,
};
const AFTER = { letter: "$|[^a-z0-9]", digit: String.raw`$|[^a-z0-9.-]|[.-](?:$|\D)` };

function edge(character = "", beyond: typeof BEFORE): string {
  if (/\d/.test(character)) return beyond.digit;
  return /[\p{L}\p{N}]/u.test(character) ? beyond.letter : "";
}

/** The ways in which text spells an instant. */
function inUtc(value: string): string[] {
  const period = periodOf(value);
  if (!period || period.length > 1000) return [];
  const [day, second, fraction] = new Date(period.start).toISOString().split(/[T.Z]/);
  const digits = fraction?.replace(/0+$/, "") ?? "";
  const rest = period.length === 1 && digits !== "" ? `\\.${digits}\\d*` : String.raw`(?:\.\d+)?`;
  return [`${day ?? ""}[T ]${second ?? ""}${rest}(?:Z|\\+00:?00)`];
}
