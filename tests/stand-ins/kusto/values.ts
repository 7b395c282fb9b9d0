// Integers are bigints, and so are times: ticks of 100 ns, a datetime's since 1970.
import { semanticError } from "./errors.ts";

export const CLR_TYPES = {
  bool: "SByte",
  int: "Int32",
  long: "Int64",
  real: "Double",
  decimal: "SqlDecimal",
  string: "String",
  datetime: "DateTime",
  timespan: "TimeSpan",
  guid: "Guid",
  dynamic: "Object",
};
export type Type = keyof typeof CLR_TYPES;
export type Column = { name: string; type: Type };
export type Row = any[];
export type Table = { columns: Column[]; rows: Row[] };

export const clrName = (type: Type) =>
  type === "decimal" ? "System.Data.SqlTypes.SqlDecimal" : `System.${CLR_TYPES[type]}`;

const ALIASES: Record<string, Type> = {
  boolean: "bool",
  double: "real",
  date: "datetime",
  time: "timespan",
  uuid: "guid",
};

export const typeNamed = (name: string) =>
  [name, ALIASES[name]].find((type) => type && Object.hasOwn(CLR_TYPES, type)) as Type | undefined;

export const isInteger = (type: Type) => type === "int" || type === "long";
export const isNumeric = (type: Type) => isInteger(type) || type === "real" || type === "decimal";
export const nullOf = (type: Type) => (type === "string" ? "" : null);

export const SECOND = 10_000_000n;
export const DAY = 86_400n * SECOND;
const UNITS: [RegExp, number][] = [
  [/^(d|days?)$/, 864e9],
  [/^(h|hrs?|hours?)$/, 36e9],
  [/^(m|min|minutes?)$/, 6e8],
  [/^(s|sec|seconds?)$/, 1e7],
  [/^(ms|milliseconds?)$/, 1e4],
  [/^microseconds?$/, 10],
  [/^ticks?$/, 1],
];

const fractionTicks = (digits = "") => BigInt(digits.padEnd(7, "0").slice(0, 7));
export const floorTo = (value: bigint, step: bigint) => value - (((value % step) + step) % step);

export function parseTimespan(text: string) {
  const [, count, unit = ""] = /^(-?[\d.]+) *([a-z]+)$/.exec(text) ?? [];
  const ticks = UNITS.find(([pattern]) => pattern.test(unit))?.[1];
  if (ticks) return BigInt(Math.round(Number(count) * ticks));
  const clock = /^(-)?(?:(\d+)\.)?(\d+):(\d+)(?::(\d+)(?:\.(\d+))?)?$/.exec(text);
  if (!clock) return null;
  const [d, h, m, s] = clock.slice(2, 6).map((part) => Number(part ?? 0));
  const span = BigInt(((d * 24 + h) * 60 + m) * 60 + s) * SECOND + fractionTicks(clock[6]);
  return clock[1] ? -span : span;
}

function parseDatetime(text: string) {
  const parts =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?(?:\.(\d+))?)? ?(Z|[+-]\d\d:\d\d)?$/.exec(
      text.trim(),
    );
  if (!parts) return null;
  const [, day, minute = "00:00", second = ":00", fraction, zone = "Z"] = parts;
  const milliseconds = Date.parse(`${day}T${minute}${second}${zone}`);
  if (Number.isNaN(milliseconds)) return null;
  return BigInt(milliseconds) * 10_000n + fractionTicks(fraction);
}

function datetimeText(ticks: bigint) {
  const whole = floorTo(ticks, SECOND);
  const second = new Date(Number(whole / 10_000n)).toISOString().slice(0, 19);
  return `${second}.${String(ticks - whole).padStart(7, "0")}Z`;
}

function timespanText(ticks: bigint): string {
  if (ticks < 0n) return `-${timespanText(-ticks)}`;
  const clock = datetimeText(ticks % DAY)
    .slice(11, -1)
    .replace(/\.0{7}$/, "");
  return ticks >= DAY ? `${ticks / DAY}.${clock}` : clock;
}

export function toText(value: any, type: Type): string {
  if (value === null) return "";
  if (type === "datetime") return datetimeText(value);
  if (type === "timespan") return timespanText(value);
  if (type === "bool") return value ? "True" : "False";
  return type === "dynamic" && typeof value !== "string" ? JSON.stringify(value) : String(value);
}

export function parseJson(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return text === "" ? null : text;
  }
}

/** As the `to…()` functions do it: what does not convert is null. */
export function convert(value: any, from: Type, to: Type): any {
  if (value === null || value === undefined) return nullOf(to);
  if (from === to) return value;
  if (to === "string") return toText(value, from);
  if (to === "dynamic") {
    if (isNumeric(from)) return Number(value);
    return from === "bool" ? value : toText(value, from);
  }
  if (typeof value === "string") return fromText(value, to);
  if (typeof value === "object") return null;
  if (to === "bool") return Boolean(value);
  if (to === "real" || to === "decimal") return Number(value);
  if (typeof value !== "number") return BigInt(value);
  return Number.isFinite(value) ? BigInt(Math.trunc(value)) : null;
}

export function fromText(text: string, type: Type): any {
  if (type === "string") return text;
  if (type === "dynamic") return parseJson(text);
  if (type === "datetime") return parseDatetime(text);
  if (type === "timespan") return parseTimespan(text.trim());
  if (type === "bool")
    return /^(true|1)$/i.test(text) || (/^(false|0)$/i.test(text) ? false : null);
  if (type === "guid")
    return /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text) ? text.toLowerCase() : null;
  if (!isInteger(type)) return text.trim() === "" || Number.isNaN(+text) ? null : Number(text);
  if (!/^\s*([+-]?\d+|0x[\da-f]+)\s*$/i.test(text)) return null;
  const integer = BigInt(text);
  const fits = BigInt.asIntN(type === "int" ? 32 : 64, integer) === integer;
  return fits || /x/i.test(text) ? BigInt.asIntN(64, integer) : null;
}

/** A long keeps all its digits on the wire, which `JSON.stringify` cannot write. */
export function toWire(value: any, type: Type): string {
  if (value === null) return "null";
  if (isInteger(type)) return String(value);
  if (type === "datetime") return `"${datetimeText(value).replace(/\.?0*Z$/, "Z")}"`;
  const isJson = type === "bool" || type === "dynamic" || (type === "real" && isFinite(value));
  return JSON.stringify(isJson ? value : toText(value, type));
}

export const keyOf = (values: any[]) =>
  JSON.stringify(values.map((value) => (typeof value === "bigint" ? String(value) : value)));

export const compare = (a: any, b: any) => (a < b ? -1 : a > b ? 1 : 0);

/** Such as `tableOf("Name:string, Count:long", rows)`. */
export const tableOf = (schema: string, rows: Row[]): Table => ({
  columns: schema.split(", ").map((column) => {
    const [name, type] = column.split(":");
    return { name, type: type as Type };
  }),
  rows,
});

export function indexOf({ columns }: Table, name: string) {
  const index = columns.findIndex((column) => column.name === name);
  if (index < 0) throw semanticError(`Failed to resolve scalar expression named '${name}'`);
  return index;
}
