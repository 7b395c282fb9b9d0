// The type of a field, found from all of its values, so that none is lost to a sample.
import type { Shape } from "../../../schemas/loaded-evidence.ts";
import { quoteText } from "../sql/quote.ts";

type Struct = Record<string, Shape>;

/** A field that was never anything but null. */
export const UNKNOWN = "NULL";
export const INSTANT = "TIMESTAMPTZ";

/** An object with more keys, or nested deeper, is a map or a document, and stays JSON. */
const MAX_STRUCT_FIELDS = 64;
const MAX_STRUCT_DEPTH = 8;

const ISO_TIME =
  /^[12]\d{3}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])[T ]([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,9})?(Z|[+-](0\d|1[0-4]):?[0-5]\d)?$/;

function isInstant(text: string): boolean {
  if (!ISO_TIME.test(text)) return false;
  const day = Number(text.slice(8, 10));
  return day <= 28 || new Date(text.slice(0, 10)).getUTCDate() === day;
}

function shapeOfNumber(number: number): string {
  if (Number.isSafeInteger(number)) return "BIGINT";
  if (!Number.isInteger(number)) return "DOUBLE";
  return Math.abs(number) < 1e38 ? "HUGEINT" : "VARCHAR";
}

/** A cell of a CSV file is a number only if it reads back as typed: `007` and `1.10` do not. */
export function shapeOfCell(text: string): string {
  if (/^(0|-?[1-9]\d*)$/.test(text)) return shapeOfNumber(Number(text));
  if (/^-?\d+\.\d+$/.test(text) && String(Number(text)) === text.replace(/\.0$/, ""))
    return "DOUBLE";
  if (text === "true" || text === "false") return "BOOLEAN";
  return isInstant(text) ? INSTANT : "VARCHAR";
}

/** Widens a shape to hold one more JSON value. A struct is changed in place. */
export function admit(shape: Shape, value: unknown, depth = 0): Shape {
  if (value === null || shape === "JSON") return shape;
  if (typeof value === "string") {
    if (shape === "VARCHAR") return shape;
    return widen(shape, depth === 0 && isInstant(value) ? INSTANT : "VARCHAR");
  }
  if (typeof value === "number") return widen(shape, shapeOfNumber(value));
  if (typeof value === "boolean") return widen(shape, "BOOLEAN");
  if (depth >= MAX_STRUCT_DEPTH) return "JSON";
  return Array.isArray(value)
    ? admitList(shape, value, depth)
    : admitObject(shape, value as Record<string, unknown>, depth);
}

function admitList(shape: Shape, items: unknown[], depth: number): Shape {
  if (shape !== UNKNOWN && !Array.isArray(shape)) return "JSON";
  let item = Array.isArray(shape) ? shape[0] : UNKNOWN;
  for (const value of items) item = admit(item, value, depth + 1);
  return item === "JSON" ? item : [item];
}

function admitObject(shape: Shape, object: Record<string, unknown>, depth: number): Shape {
  if (shape !== UNKNOWN && !isStruct(shape)) return "JSON";
  const struct = isStruct(shape) ? shape : {};
  for (const field in object) {
    const known = Object.hasOwn(struct, field) ? struct[field] : undefined;
    if (known === undefined && !hasRoomFor(struct, field)) return "JSON";
    struct[field] = admit(known ?? UNKNOWN, object[field], depth + 1);
  }
  return struct;
}

function hasRoomFor(struct: Struct, field: string): boolean {
  const fields = Object.keys(struct);
  if (fields.length >= MAX_STRUCT_FIELDS || /^(|__proto__)$|\0/.test(field)) return false;
  return fields.every((other) => other.toLowerCase() !== field.toLowerCase());
}

function isStruct(shape: Shape): shape is Struct {
  return typeof shape === "object" && !Array.isArray(shape);
}

/** The narrowest shape that holds the values of both. */
export function widen(left: Shape, right: Shape): Shape {
  if (left === right || right === UNKNOWN) return left;
  if (left === UNKNOWN) return right;
  if (typeof left === "string" && typeof right === "string") return widenNamed(left, right);
  if (Array.isArray(left) && Array.isArray(right)) return [widen(left[0], right[0])];
  if (!isStruct(left) || !isStruct(right)) return "JSON";
  const struct = { ...left };
  for (const [field, shape] of Object.entries(right)) {
    const known = Object.hasOwn(struct, field) ? struct[field] : undefined;
    if (known === undefined && !hasRoomFor(struct, field)) return "JSON";
    struct[field] = widen(known ?? UNKNOWN, shape);
  }
  return struct;
}

/** Parquet files bring the names that JSON values never lead to. */
function widenNamed(left: string, right: string): string {
  const both = (pattern: RegExp): boolean => pattern.test(left) && pattern.test(right);
  if (both(/^(BIGINT|U?(TINYINT|SMALLINT|INTEGER))$/)) return "BIGINT";
  if (both(/^(HUGEINT|U?(TINYINT|SMALLINT|INTEGER|BIGINT))$/)) return "HUGEINT";
  if (both(/^(DOUBLE|FLOAT|BIGINT|U?(TINYINT|SMALLINT|INTEGER))$/)) return "DOUBLE";
  if (both(/^TIMESTAMP[\w ]*$/)) return INSTANT;
  return /JSON|STRUCT|MAP|UNION|VARIANT|\]/.test(left + right) ? "JSON" : "VARCHAR";
}

/** DuckDB has no type for nothing, nor for an empty struct. */
function settle(shape: Shape): Shape {
  if (typeof shape === "string") return shape === UNKNOWN ? "VARCHAR" : shape;
  if (Array.isArray(shape)) return [settle(shape[0])];
  const fields = Object.entries(shape).map(([field, inner]) => [field, settle(inner)] as const);
  return fields.length === 0 ? "JSON" : Object.fromEntries(fields);
}

export function isNested(shape: Shape): boolean {
  return typeof shape !== "string" || shape === "JSON";
}

/** SQL that gives a value this shape. The value is JSON if the shape is nested. */
export function castTo(shape: Shape, value: string): string {
  const settled = settle(shape);
  if (settled === "JSON") return `CASE WHEN json_type(${value}) <> 'NULL' THEN ${value} END`;
  if (typeof settled === "string") return `CAST(${value} AS ${settled})`;
  return `json_transform(${value}, ${quoteText(JSON.stringify(settled))})`;
}
