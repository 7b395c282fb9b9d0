// An expression is typed before it runs, so a wrong name fails on an empty table too.
import { semanticError } from "./errors.ts";
import { callFunction } from "./functions.ts";
import type { Node } from "./parser.ts";
import type { Scope } from "./scope.ts";
import {
  compare,
  convert,
  indexOf,
  isInteger,
  isNumeric,
  type Row,
  type Table,
  toText,
  type Type,
} from "./values.ts";

export type Scalar = { type: Type; run: (row: Row) => any };
const NO_INPUT: Table = { columns: [], rows: [] };

export const constant = (type: Type, value: any): Scalar => ({ type, run: () => value });
export const cast = (scalar: Scalar, type: Type): Scalar =>
  scalar.type === type
    ? scalar
    : { type, run: (row) => convert(scalar.run(row), scalar.type, type) };

export function bind(node: Node, scope: Scope, input = NO_INPUT): Scalar {
  if (node.kind === "literal") return constant(node.type, node.value);
  if (node.kind === "operator") return bindOperator(node.name, node.args, scope, input);
  if (node.kind === "member") {
    const [of, key] = [bind(node.of, scope, input), bind(node.key, scope, input)];
    if (of.type !== "dynamic") throw semanticError("A path expression needs a dynamic source");
    return { type: "dynamic", run: (row) => member(of.run(row), key.run(row)) };
  }
  if (node.kind !== "name" && node.kind !== "call")
    throw semanticError("A scalar expression was expected");
  const isColumn = node.kind === "name" && input.columns.some(({ name }) => name === node.name);
  const binding = isColumn ? undefined : scope.lookUp(node.name);
  if (binding && "scalar" in binding) return binding.scalar;
  const inner = binding && scope.expand(node.name, node.kind === "call" ? node.args : [], input);
  if (inner) return bind(inner.node, inner.scope);
  if (node.kind === "call" && node.name === "prev") {
    const { type, run } = bind(node.args[0], scope, input);
    const before = new Map(input.rows.map((row, at) => [row, input.rows[at - 1]]));
    return { type, run: (row) => (before.get(row) ? run(before.get(row)!) : null) };
  }
  if (node.kind === "call") return callFunction(node.name, node.args, scope, input);
  const index = indexOf(input, node.name);
  return { type: input.columns[index].type, run: (row) => row[index] };
}

function member(value: any, key: any) {
  if (Array.isArray(value)) return typeof key === "string" ? null : (value.at(Number(key)) ?? null);
  return value && typeof value === "object" && Object.hasOwn(value, key) ? value[key] : null;
}

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
const edge = (character = "", look: string) =>
  /[\p{L}\p{N}]/u.test(character) ? `(?${look}[\\p{L}\\p{N}])` : "";
const opening = (term: string) => edge(term[0], "<!") + escaped(term);
const closing = (term: string) => edge(term.at(-1), "!");

export const TEXT_TESTS: Record<string, (text: string, part: string) => boolean> = {
  has: (text, term) =>
    text.includes(term) && new RegExp(opening(term) + closing(term), "u").test(text),
  hasprefix: (text, term) => new RegExp(opening(term), "u").test(text),
  hassuffix: (text, term) => new RegExp(escaped(term) + closing(term), "u").test(text),
  contains: (text, part) => text.includes(part),
  startswith: (text, part) => text.startsWith(part),
  endswith: (text, part) => text.endsWith(part),
  "=~": (text, other) => text === other,
};

export function regex(source: string, flags = "") {
  if (/\(\?<?[=!]|\\[1-9]/.test(source.replaceAll("\\\\", "")))
    throw semanticError(`Invalid regular expression: ${source}`);
  const [, inline = "", rest] = /^(?:\(\?([ims]+)\))?([^]*)$/.exec(source)!;
  try {
    return new RegExp(rest, inline + flags);
  } catch {
    throw semanticError(`Invalid regular expression: ${source}`);
  }
}

const ORDERINGS: Record<string, (order: number) => boolean> = {
  "==": (order) => order === 0,
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

const test = (run: Scalar["run"]): Scalar => ({ type: "bool", run });
const negated = ({ run }: Scalar) =>
  test((row) => {
    const value = run(row);
    return value === null ? null : !value;
  });

export function predicate(node: Node, scope: Scope, input: Table) {
  const scalar = bind(node, scope, input);
  if (scalar.type !== "bool" && scalar.type !== "dynamic")
    throw semanticError(`A boolean expression was expected, not ${scalar.type}`);
  return cast(scalar, "bool").run;
}

function bindOperator(name: string, args: Node[], scope: Scope, input: Table): Scalar {
  const opposite = { "!=": "==", "<>": "==", "!~": "=~" }[name] ?? /^!(.*)/.exec(name)?.[1];
  if (opposite) return negated(bindOperator(opposite, args, scope, input));
  if (name === "and" || name === "or") {
    const [a, b] = args.map((arg) => predicate(arg, scope, input));
    const decisive = name === "or";
    return test((row) => {
      const values = [a(row), b(row)];
      return values.includes(decisive) ? decisive : values.includes(null) ? null : !decisive;
    });
  }
  if (args[0].kind === "star") {
    const each = input.columns.map(({ name: column }) =>
      bindOperator(
        name,
        [
          { kind: "call", name: "tostring", args: [{ kind: "name", name: column }] },
          ...args.slice(1),
        ],
        scope,
        input,
      ),
    );
    return test((row) => each.some(({ run }) => run(row)));
  }
  const left = bind(args[0], scope, input);
  if (/^(in~?|has_any|has_all)$/.test(name))
    return membership(name, left, args.slice(1), scope, input);
  const right = bind(args[1], scope, input);
  if (name === "between") {
    const end = bind(args[2], scope, input);
    const to =
      left.type === "datetime" && end.type === "timespan" ? arithmetic("+", right, end) : end;
    const [above, below] = [ordering(">=", left, right), ordering("<=", left, to)];
    return test((row) => above.run(row) && below.run(row));
  }
  if (name in ORDERINGS) return ordering(name, left, right);
  return "+-*/%".includes(name) ? arithmetic(name, left, right) : textTest(name, left, right);
}

function textTest(name: string, left: Scalar, right: Scalar) {
  const [a, b] = [cast(left, "string").run, cast(right, "string").run];
  if (name === "matches regex") return test((row) => regex(b(row)).test(a(row)));
  const holds = TEXT_TESTS[name.replace("_cs", "")];
  if (name.endsWith("_cs")) return test((row) => holds(a(row), b(row)));
  return test((row) => holds(a(row).toLowerCase(), b(row).toLowerCase()));
}

function ordering(name: string, left: Scalar, right: Scalar): Scalar {
  if (left.type === "dynamic" && right.type !== "dynamic")
    return ordering(name, cast(left, isNumeric(right.type) ? "real" : right.type), right);
  if (right.type === "dynamic" && left.type !== "dynamic")
    return ordering(name, left, cast(right, isNumeric(left.type) ? "real" : left.type));
  const family = ({ type }: Scalar) =>
    isNumeric(type) || type === "bool" ? "number" : type === "guid" ? "string" : type;
  const unordered = left.type === "dynamic" || (left.type === "string" && name !== "==");
  if (family(left) !== family(right) || unordered)
    throw semanticError(
      `Cannot compare values of types ${left.type} and ${right.type}. Try adding explicit casts`,
    );
  return test((row) => {
    const [a, b] = [left.run(row), right.run(row)];
    if (a === null || b === null) return name === "==" && a !== b ? false : null;
    return ORDERINGS[name](compare(a, b));
  });
}

function membership(name: string, left: Scalar, list: Node[], scope: Scope, input: Table) {
  const items = list.map((node): Scalar => {
    const isColumn = node.kind === "name" && input.columns.some(({ name }) => name === node.name);
    if (isColumn || (node.kind === "call" && !scope.lookUp(node.name)) || !scope.isTabular(node))
      return bind(node, scope, input);
    const { columns, rows } = scope.table(node);
    return constant(
      columns[0].type,
      rows.map(([first]) => first),
    );
  });
  const fold = (text: string) => (name === "in" ? text : text.toLowerCase());
  return test((row) => {
    const text = fold(toText(left.run(row), left.type));
    const holds = (item: string) =>
      name.startsWith("in") ? text === item : TEXT_TESTS.has(text, item);
    const texts = items.flatMap(({ type, run }) =>
      [run(row)].flat(Infinity).map((value) => fold(toText(value, type))),
    );
    return name === "has_all" ? texts.every(holds) : texts.some(holds);
  });
}

const TIME_ARITHMETIC: Record<string, Type> = {
  "datetime-datetime": "timespan",
  "datetime-timespan": "datetime",
  "datetime+timespan": "datetime",
  "timespan+datetime": "datetime",
  "timespan+timespan": "timespan",
  "timespan-timespan": "timespan",
  "timespan%timespan": "timespan",
  "timespan/timespan": "real",
  "timespan*number": "timespan",
  "number*timespan": "timespan",
  "timespan/number": "timespan",
};
const CALCULATIONS: Record<string, (a: any, b: any) => any> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (b === 0n ? null : a / b),
  "%": (a, b) => (b === 0n ? null : a % b < 0 ? (a % b) + (b < 0 ? -b : b) : a % b),
};

function arithmetic(name: string, ...operands: Scalar[]): Scalar {
  const [left, right] = operands.map((side) =>
    side.type === "dynamic" ? cast(side, "real") : side,
  );
  const form = [left, right].map(({ type }) => (isNumeric(type) ? "number" : type)).join(name);
  const numeric =
    isInteger(left.type) && isInteger(right.type)
      ? "long"
      : [left.type, right.type].includes("decimal")
        ? "decimal"
        : "real";
  const type = form === `number${name}number` ? numeric : TIME_ARITHMETIC[form];
  if (!type)
    throw semanticError(
      `Arithmetic expression cannot be carried-out between ${left.type} and ${right.type}`,
    );
  return {
    type,
    run(row) {
      const [a, b] = [left.run(row), right.run(row)];
      if (a === null || b === null) return null;
      if (type === "real" || typeof a === "number" || typeof b === "number")
        return convert(CALCULATIONS[name](Number(a), Number(b)), "real", type);
      const result = CALCULATIONS[name](a, b);
      return result === null ? null : BigInt.asIntN(64, result);
    },
  };
}
