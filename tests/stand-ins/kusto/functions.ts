// Scalar functions. To add one, add a row to FUNCTIONS.
import { createHash } from "node:crypto";
import { semanticError } from "./errors.ts";
import type { Node } from "./parser.ts";
import { bind, cast, constant, regex, type Scalar } from "./scalars.ts";
import type { Scope } from "./scope.ts";
import {
  compare,
  convert,
  DAY,
  floorTo,
  isInteger,
  nullOf,
  parseJson,
  parseTimespan,
  type Table,
  toText,
  type Type,
} from "./values.ts";
import { xxhash64 } from "./xxhash.ts";

type Definition = (args: Scalar[], scope: Scope, input: Table) => Scalar;

/** A signature is such as `string long long?` or `string*`. A null argument gives null. */
function typed(signature: string, type: Type, compute: (...values: any[]) => any): Definition {
  const wanted = signature.split(" ");
  return (args) => {
    const tooMany = args.length > wanted.length && !signature.endsWith("*");
    if (tooMany || args.length < wanted.filter((each) => !each.endsWith("?")).length)
      throw semanticError(`The function expects the arguments (${wanted.join(", ")})`);
    const given = args.map((arg, index) =>
      cast(arg, (wanted[index] ?? wanted.at(-1)).replace(/[?*]/, "") as Type),
    );
    const run: Scalar["run"] = (row) => {
      const values = given.map((arg) => arg.run(row));
      return (values.includes(null) ? null : compute(...values)) ?? nullOf(type);
    };
    return { type, run };
  };
}

const overAll =
  (type: Type | undefined, compute: (values: any[]) => any): Definition =>
  (args) => ({
    type: type ?? args[0].type,
    run: (row) =>
      compute(args.map((arg) => (type === "dynamic" ? cast(arg, type) : arg).run(row))) ??
      nullOf(type ?? args[0].type),
  });

const choice: Definition = (args) => ({
  type: args[1].type,
  run(row) {
    const at = args.findIndex(
      (arg, index) => index % 2 === 0 && index < args.length - 1 && arg.run(row),
    );
    return cast(at < 0 ? args.at(-1)! : args[at + 1], args[1].type).run(row);
  },
});

const isEmpty = (value: any) => value === null || value === "";
const digest = (name: string) =>
  typed("string", "string", (text) => createHash(name).update(text).digest("hex"));
const hash = typed("string long?", "long", (text, mod) =>
  mod ? BigInt.asUintN(64, xxhash64(text)) % mod : xxhash64(text),
);
const toDynamic: Definition = ([arg]) =>
  arg.type === "string"
    ? { type: "dynamic", run: (row) => parseJson(arg.run(row)) }
    : cast(arg, "dynamic");
const pack = overAll("dynamic", (values) =>
  Object.fromEntries(values.flatMap((key, at) => (at % 2 ? [] : [[key, values[at + 1]]]))),
);
const bin: Definition = ([value, size]) =>
  value.type === "real" || size.type === "real"
    ? typed("real real", "real", (number, step) => Math.floor(number / step) * step)(
        [value, size],
        undefined!,
        undefined!,
      )
    : overAll(undefined, ([number, step]) => (number === null ? null : floorTo(number, step)))(
        [value, size],
        undefined!,
        undefined!,
      );
const to =
  (type: Type): Definition =>
  ([arg]) =>
    cast(arg, type);
const sortedKeys = (value: any): any =>
  Array.isArray(value)
    ? value.map(sortedKeys)
    : value && typeof value === "object"
      ? Object.fromEntries(
          Object.keys(value)
            .sort()
            .map((key) => [key, sortedKeys(value[key])]),
        )
      : value;

const FUNCTIONS: Record<string, Definition> = {
  now: ([offset], { now }) => ({ type: "datetime", run: (row) => now + (offset?.run(row) ?? 0n) }),
  ago: (args, scope, input) => {
    const { now } = scope;
    if (args[0]?.type !== "timespan") throw semanticError("ago(): argument #1 must be a timespan");
    return typed("timespan", "datetime", (span) => now - span)(args, scope, input);
  },
  startofday: typed("datetime", "datetime", (time) => floorTo(time, DAY)),
  hourofday: typed("datetime", "int", (time) => ((time - floorTo(time, DAY)) * 24n) / DAY),
  datetime_diff: typed("string datetime datetime", "long", (unit, a, b) => {
    const step = parseTimespan(`1${unit.toLowerCase()}`);
    if (!step) throw semanticError(`datetime_diff(): unknown period '${unit}'`);
    return (floorTo(a, step) - floorTo(b, step)) / step;
  }),
  bin,
  floor: bin,
  tostring: to("string"),
  toint: to("int"),
  tolong: to("long"),
  toreal: to("real"),
  todouble: to("real"),
  todecimal: to("decimal"),
  tobool: to("bool"),
  toguid: to("guid"),
  todatetime: to("datetime"),
  totimespan: to("timespan"),
  todynamic: toDynamic,
  parse_json: toDynamic,
  dynamic_to_json: typed("dynamic", "string", (value) => JSON.stringify(sortedKeys(value))),
  not: typed("bool", "bool", (value) => !value),
  iff: choice,
  iif: choice,
  case: choice,
  coalesce: overAll(undefined, (values) => values.find((value) => !isEmpty(value))),
  min_of: overAll(undefined, (values) => values.filter((value) => value !== null).sort(compare)[0]),
  max_of: overAll(undefined, (values) =>
    values
      .filter((value) => value !== null)
      .sort(compare)
      .at(-1),
  ),
  abs: overAll(undefined, ([value]) => (value < 0 ? -value : value)),
  round: typed("real real?", "real", (value, digits = 0) => Number(value.toFixed(digits))),
  isnull: overAll("bool", ([value]) => value === null),
  isnotnull: overAll("bool", ([value]) => value !== null),
  isempty: overAll("bool", ([value]) => isEmpty(value)),
  isnotempty: overAll("bool", ([value]) => !isEmpty(value)),
  strcat: typed("string*", "string", (...parts) => parts.join("")),
  strcat_delim: typed("string*", "string", (between, ...parts) => parts.join(between)),
  strcat_array: typed("dynamic string", "string", (items, between) =>
    items.map((item: any) => toText(item, "dynamic")).join(between),
  ),
  strlen: typed("string", "long", (text) => BigInt([...text].length)),
  tolower: typed("string", "string", (text) => text.toLowerCase()),
  toupper: typed("string", "string", (text) => text.toUpperCase()),
  substring: typed("string real real?", "string", (text, from, length) =>
    [...text].slice(from).slice(0, length).join(""),
  ),
  indexof: typed("string string", "long", (text, part) => BigInt(text.indexOf(part))),
  split: typed("string string real?", "dynamic", (text, between, at) =>
    at === undefined ? text.split(between) : text.split(between).slice(at, at + 1),
  ),
  replace_string: typed("string string string", "string", (text, old, fresh) =>
    text.split(old).join(fresh),
  ),
  trim: typed("string string", "string", (edge, text) =>
    text.replace(regex(`^(?:${edge})|(?:${edge})$`, "g"), ""),
  ),
  extract: typed(
    "string real string",
    "string",
    (source, group, text) => regex(source).exec(text)?.[group],
  ),
  base64_decode_tostring: typed("string", "string", (text) =>
    Buffer.from(text, "base64").toString(),
  ),
  hash,
  hash_xxhash64: hash,
  hash_md5: digest("md5"),
  hash_sha1: digest("sha1"),
  hash_sha256: digest("sha256"),
  binary_and: typed("long long", "long", (a, b) => a & b),
  binary_or: typed("long long", "long", (a, b) => a | b),
  binary_xor: typed("long long", "long", (a, b) => a ^ b),
  binary_shift_right: typed("long long", "long", (a, b) => a >> (b % 64n)),
  array_length: typed("dynamic", "long", (items) =>
    Array.isArray(items) ? BigInt(items.length) : null,
  ),
  set_has_element: typed(
    "dynamic dynamic",
    "bool",
    (items, item) => Array.isArray(items) && items.includes(item),
  ),
  bag_keys: typed("dynamic", "dynamic", (bag) => Object.keys(bag)),
  pack_array: overAll("dynamic", (values) => values),
  pack,
  bag_pack: pack,
  pack_all: ([skipsEmpty], _, { columns }) => ({
    type: "dynamic",
    run: (row) =>
      Object.fromEntries(
        columns
          .map(({ name, type }, at) => [name, convert(row[at], type, "dynamic")])
          .filter(([, value]) => !(skipsEmpty?.run(row) && isEmpty(value))),
      ),
  }),
  gettype: ([{ type }]) => {
    if (type === "dynamic") throw semanticError("gettype(): dynamic values are not known here");
    return constant("string", isInteger(type) ? "long" : type);
  },
  current_database: (_, { database }) => constant("string", database.name),
};

export function callFunction(name: string, args: Node[], scope: Scope, input: Table): Scalar {
  if (name === "toscalar") {
    const { columns, rows } = scope.table(args[0]);
    return constant(columns[0].type, rows[0]?.[0] ?? nullOf(columns[0].type));
  }
  if (name === "column_ifexists") {
    const wanted = args[0].kind === "name" ? args[0].name : scope.value(args[0]);
    const exists = input.columns.some((column) => column.name === wanted);
    return bind(exists ? { kind: "name", name: wanted } : args[1], scope, input);
  }
  if (!Object.hasOwn(FUNCTIONS, name)) throw semanticError(`Unknown function: '${name}'.`);
  const columns = input.columns.map(({ name }): Node => ({ kind: "name", name }));
  const given = args.flatMap((arg) => (arg.kind === "star" ? columns : [arg]));
  return FUNCTIONS[name](
    given.map((arg) => bind(arg, scope, input)),
    scope,
    input,
  );
}
