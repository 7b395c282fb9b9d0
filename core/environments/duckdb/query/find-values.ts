// Finds the columns in which values occur, and writes the SQL that puts fresh ones in their place.
import { DuckDBTypeId, type DuckDBConnection, type DuckDBType } from "@duckdb/node-api";
import { freshValue, periodOf, PERIODS_BACK } from "../../engine/alteration.ts";
import { quoteName, quoteText } from "../../sql/quote.ts";
import type { FoundColumn } from "../messages.ts";
import { fieldOf, fieldTexts, type FieldTexts } from "./field-texts.ts";

const NUMBER_TYPE = /^(U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|FLOAT|DOUBLE|DECIMAL.*)$/;
const TIME_TYPE = /^(DATE|TIMESTAMP.*)$/;

type Swap = Pick<FoundColumn, "holds" | "fresh">;

/** What every search of one table or view needs to know. */
export interface Searched {
  table: string;
  columns: { column: string; type: DuckDBType }[];
  texts: FieldTexts;
}

export async function searchedIn(
  connection: DuckDBConnection,
  table: string,
  isSmall: boolean,
): Promise<Searched> {
  const empty = await connection.run(`FROM ${quoteName(table)} LIMIT 0`);
  const columns = empty.columnNames().map((column, at) => ({ column, type: empty.columnType(at) }));
  const texts = isSmall ? await fieldTexts(connection, table, columns) : new Map<string, string>();
  return { table, columns, texts };
}

/** One scan. A column with only one such text is then altered by a comparison, which is far faster. */
export async function findValues(
  connection: DuckDBConnection,
  { table, columns, texts }: Searched,
  values: readonly string[],
): Promise<FoundColumn[]> {
  const pieces = values.map(pieceOf);
  const mayHold = (cell: string): boolean =>
    pieces.some((piece) => texts.get(cell)?.includes(piece) ?? true);
  const candidates = columns.flatMap(({ column, type }) => {
    const swap = swapOf(quoteName(column), type, { values, mayHold }, 0);
    return swap ? { ...swap, column, isText: nameOf(type) === "VARCHAR" } : [];
  });
  if (candidates.length === 0) return [];
  const cells = candidates.map(
    ({ column, holds, isText }, index) =>
      `CASE WHEN ${holds} THEN ${isText ? quoteName(column) : "''"} END AS c${index}`,
  );
  const bounds = candidates.map((_, index) => `min(c${index}), max(c${index})`);
  const found = await connection.runAndReadAll(
    `SELECT ${bounds.join(", ")} FROM (SELECT ${cells.join(", ")} FROM ${quoteName(table)})`,
  );
  return candidates.flatMap(({ column, holds, fresh, isText }, index) => {
    const [least, most] = [found.value(2 * index, 0), found.value(2 * index + 1, 0)];
    if (typeof least !== "string") return [];
    if (!isText || least !== most || least.includes("\0")) return { table, column, holds, fresh };
    const only = quoteText(least);
    return { table, column, holds: `${quoteName(column)} = ${only}`, fresh: inText(only, values) };
  });
}

function nameOf(type: DuckDBType): string {
  return type.alias ?? type.toString();
}

interface Sought {
  values: readonly string[];
  /** False if the cell is known to hold none of them in any row. */
  mayHold: (cell: string) => boolean;
}

/** Nothing if the cell can hold none of the values. */
function swapOf(cell: string, type: DuckDBType, sought: Sought, depth: number): Swap | undefined {
  const { values, mayHold } = sought;
  if (!mayHold(cell)) return undefined;
  if (type.typeId === DuckDBTypeId.STRUCT) {
    const fields = type.entryNames.flatMap((entry) => {
      const field = fieldOf(cell, entry);
      const swap = swapOf(field, type.typeForEntry(entry), sought, depth);
      return swap ? { ...swap, update: `${quoteName(entry)} := ${swapped(field, [swap])}` } : [];
    });
    return anyOf(
      fields,
      `struct_update(${cell}, ${fields.map(({ update }) => update).join(", ")})`,
    );
  }
  if (type.typeId === DuckDBTypeId.LIST) {
    const item = `list_item_${depth}`;
    const swap = swapOf(item, type.valueType, sought, depth + 1);
    if (!swap) return undefined;
    return {
      holds: `len(list_filter(${cell}, lambda ${item}: ${swap.holds})) > 0`,
      fresh: `list_transform(${cell}, lambda ${item}: ${swapped(item, [swap])})`,
    };
  }
  const name = nameOf(type);
  if (name === "VARCHAR") return { holds: matches(cell, values), fresh: inText(cell, values) };
  const isTime = TIME_TYPE.test(name);
  if (isTime || NUMBER_TYPE.test(name)) {
    const swaps = values
      .flatMap((value) => (isTime ? asTime(cell, value) : asNumber(cell, value)))
      .map(({ holds, fresh }) => ({ holds, fresh: `TRY_CAST(${fresh} AS ${name})` }));
    return anyOf(swaps, swapped(cell, swaps));
  }
  const isNested = /JSON|MAP|UNION|VARIANT|\]/.test(name);
  const text = `CAST(${isNested ? `to_json(${cell})` : cell} AS VARCHAR)`;
  const fresh = isNested ? `TRY_CAST(${inText(text, values)} AS JSON)` : inText(text, values);
  return { holds: matches(text, values), fresh: `TRY_CAST(${fresh} AS ${name})` };
}

function swapped(cell: string, swaps: readonly Swap[]): string {
  const branches = swaps.map(({ holds, fresh }) => `WHEN ${holds} THEN ${fresh}`);
  return `CASE ${branches.join(" ")} ELSE ${cell} END`;
}

function anyOf(swaps: readonly Swap[], fresh: string): Swap | undefined {
  if (swaps.length === 0) return undefined;
  return { holds: `(${swaps.map(({ holds }) => holds).join(" OR ")})`, fresh };
}

function asNumber(cell: string, value: string): Swap[] {
  if (!/^-?(0|[1-9]\d{0,37})(\.\d+)?$/.test(value)) return [];
  return [{ holds: `${cell} = ${value}`, fresh: freshValue(value) }];
}

function asTime(cell: string, value: string): Swap[] {
  const period = periodOf(value);
  if (!period) return [];
  const { start, length } = period;
  const holds = `epoch_us(${cell}) BETWEEN ${start}000 AND ${start + length}000 - 1`;
  const fresh = `CAST(${cell} AS TIMESTAMP) - to_milliseconds(${PERIODS_BACK * length})`;
  return [{ holds, fresh }];
}

/** Looking for a piece of the value first spares most rows the pattern, which is ten times slower. */
function matches(text: string, values: readonly string[]): string {
  const tests = values.map((value) => {
    const piece = pieceOf(value);
    const hasPiece = `strlen(${text}) >= ${piece.length} AND contains(lower(${text}), ${quoteText(piece)})`;
    return `CASE WHEN ${hasPiece} THEN regexp_matches(${text}, ${quoteText(asWord(value))}) END`;
  });
  return `(${tests.join(" OR ")})`;
}

/** What any text that holds the value has in it, in lower case. */
function pieceOf(value: string): string {
  const pieces = periodOf(value) ? [] : value.toLowerCase().split(/[^!-~]|["/\\]/);
  return pieces.reduce((best, one) => (one.length > best.length ? one : best), "");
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
