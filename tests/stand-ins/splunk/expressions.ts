import { createHash } from "node:crypto";

export type Row = Record<string, any>;
type Evaluate = (row: Row) => any;

export class SearchError extends Error {}

export const unquoted = (text: string) =>
  /^".*"$/s.test(text) ? text.slice(1, -1).replace(/\\(["\\])/g, "$1") : text;

export const isNumeric = (value: any) => /^-?\d+(\.\d+)?$/.test(String(value));

export function order(left: any, right: any) {
  if (isNumeric(left) && isNumeric(right)) return Number(left) - Number(right);
  return String(left) < String(right) ? -1 : Number(String(left) > String(right));
}

export const COMPARISONS: Record<string, (sign: number) => boolean> = {
  "=": (sign) => sign === 0,
  "==": (sign) => sign === 0,
  "!=": (sign) => sign !== 0,
  "<": (sign) => sign < 0,
  "<=": (sign) => sign <= 0,
  ">": (sign) => sign > 0,
  ">=": (sign) => sign >= 0,
};

export const escaped = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

const nullIn =
  (work: (...values: any[]) => any) =>
  (...values: any[]) =>
    values.some((value) => value == null) ? null : work(...values);

function pattern(source: string) {
  const [, flags = "", rest] = /^(?:\(\?([is]+)\))?(.*)$/s.exec(source)!;
  return new RegExp(rest!, flags);
}

const FUNCTIONS: Record<string, (...values: any[]) => any> = {
  time: () => Date.now() / 1000,
  true: () => true,
  false: () => false,
  null: () => null,
  if: (condition, yes, no) => (condition === true ? yes : no),
  coalesce: (...values) => values.find((value) => value != null) ?? null,
  isnull: (value) => value == null,
  isnotnull: (value) => value != null,
  in: nullIn((value, ...list) => list.some((item) => order(value, item) === 0)),
  len: nullIn((text) => String(text).length),
  lower: nullIn((text) => String(text).toLowerCase()),
  upper: nullIn((text) => String(text).toUpperCase()),
  tostring: (value) => (value == null ? "Null" : String(value)),
  tonumber: nullIn((text, base) => (base ? parseInt(text, base) : isNumeric(text) ? +text : null)),
  substr: nullIn((text, start, length) => String(text).substr(start - 1, length)),
  mvjoin: nullIn((values, separator) => [values].flat().join(separator)),
  floor: nullIn(Math.floor),
  round: nullIn((value, digits = 0) => Number(Number(value).toFixed(digits))),
  strftime: nullIn((time, format) => {
    const [Y, m, d, H, M, S] = new Date(time * 1000).toISOString().split(/\D/);
    const parts: Row = { Y, m, d, H, M, S, z: "+0000" };
    return format.replace(/%(.)/g, (_all: string, letter: string) => parts[letter]);
  }),
  sha256: nullIn((text) => createHash("sha256").update(String(text)).digest("hex")),
  md5: nullIn((text) => createHash("md5").update(String(text)).digest("hex")),
  match: nullIn((text, source) => pattern(source).test(text)),
  like: nullIn((text, shape) =>
    new RegExp(`^${escaped(shape).replaceAll("%", ".*").replaceAll("_", ".")}$`, "s").test(text),
  ),
};

const compared = Object.entries(COMPARISONS).map(([operator, holds]) => [
  operator,
  nullIn((left, right) => holds(order(left, right))),
]);

/** From the loosest to the tightest. */
const LEVELS: Record<string, (left: any, right: any) => any>[] = [
  { OR: (left, right) => left === true || right === true },
  { AND: (left, right) => left === true && right === true },
  Object.fromEntries(compared),
  {
    ".": nullIn((left, right) => `${left}${right}`),
    "+": nullIn((left, right) =>
      isNumeric(left) && isNumeric(right) ? +left + +right : `${left}${right}`,
    ),
    "-": nullIn((left, right) => left - right),
  },
  {
    "*": nullIn((left, right) => left * right),
    "/": nullIn((left, right) => left / right),
    "%": nullIn((left, right) => left % right),
  },
];

/** Reads the eval expressions of one command, from left to right. */
export function expressionReader(text: string, now: number) {
  const tokens: string[] = text.match(/"(?:\\.|[^"\\])*"|'[^']*'|\d+\.\d+|\w+|[<>=!]=|\S/gs) ?? [];
  const malformed = () => new SearchError("The expression is malformed.");
  const take = (token: string) => tokens[0]?.toUpperCase() === token && Boolean(tokens.shift());

  function expression(level = 0): Evaluate {
    const operators = LEVELS[level];
    if (!operators) return operand();
    if (level === 2 && take("NOT")) {
      const inner = expression(level);
      return (row) => inner(row) !== true;
    }
    let left = expression(level + 1);
    if (level === 2 && take("IN") && take("(")) return call("in", [left, ...list()]);
    while (Object.hasOwn(operators, tokens[0]?.toUpperCase() ?? "")) {
      const apply = operators[tokens.shift()!.toUpperCase()]!;
      const [first, second] = [left, expression(level + 1)];
      left = (row) => apply(first(row), second(row));
    }
    return left;
  }

  function list() {
    const items: Evaluate[] = [];
    if (take(")")) return items;
    do items.push(expression());
    while (take(","));
    if (!take(")")) throw malformed();
    return items;
  }

  function call(name: string, given: Evaluate[]): Evaluate {
    if (name === "now") return () => Math.floor(now);
    const work = FUNCTIONS[name];
    if (!work) throw new SearchError(`The '${name}' function is unsupported or undefined.`);
    return (row) => work(...given.map((argument) => argument(row)));
  }

  function operand(): Evaluate {
    const token = tokens.shift() ?? "";
    if (token === "(") return call("coalesce", list());
    if (token === "-") {
      const inner = operand();
      return (row) => -inner(row);
    }
    if (isNumeric(token)) return () => Number(token);
    if (token.startsWith('"')) return () => unquoted(token);
    if (!/^[\w']/.test(token)) throw malformed();
    if (take("(")) return call(token.toLowerCase(), list());
    return (row) => row[token.replace(/^'|'$/g, "")] ?? null;
  }

  return {
    expression,
    take,
    name: () => unquoted(tokens.shift() ?? "").replace(/^'|'$/g, ""),
    end() {
      if (tokens.length > 0) throw malformed();
    },
  };
}
