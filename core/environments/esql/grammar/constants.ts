import type { Constant, NumberLiteral, Options, Scalar, Setting, TimeUnit } from "../tree.ts";
import { NUMBER, STRING, VALUE_PARAMETER, WORD, type Scanner } from "./scanner.ts";
import { EXPRESSION_KEYWORDS } from "./names.ts";

const ABBREVIATIONS: [TimeUnit, ...string[]][] = [
  ["millisecond", "ms"],
  ["second", "sec", "s"],
  ["minute", "min", "m"],
  ["hour", "h"],
  ["day", "d"],
  ["week", "w"],
  ["month", "mo"],
  ["quarter", "q"],
  ["year", "yr", "y"],
];
const TIME_UNITS = new Map(
  ABBREVIATIONS.flatMap(([unit, ...short]) =>
    [unit, `${unit}s`, ...short].map((spelling) => [spelling, unit] as const),
  ),
);

const ESCAPES: Record<string, string> = { t: "\t", n: "\n", r: "\r" };
const SOUND_START_OF_STRING = /"""[^\r\n]*|"(?:[^\r\n"\\]|\\[tnr"\\])*/iy;

export function constant(scanner: Scanner): Constant {
  const text = scanner.take(VALUE_PARAMETER);
  if (text !== undefined) return { kind: "parameter", text };
  return literal(scanner) ?? scanner.expected("a constant");
}

export function literal(scanner: Scanner): Constant | undefined {
  if (scanner.accept("null")) return { kind: "null" };
  if (scanner.sees("[")) return { kind: "array", items: scanner.enclosed("[", arrayItems, "]") };
  const value = scalar(scanner);
  return value?.kind === "integer" ? withUnit(scanner, value) : value;
}

export function seesNumber(scanner: Scanner): boolean {
  return scanner.looksAhead(() => {
    scanner.acceptAny("+", "-");
    return scanner.peek(NUMBER) !== undefined;
  });
}

export function number(scanner: Scanner): NumberLiteral {
  const sign = scanner.acceptAny("+", "-") === "-" ? "-" : "";
  const digits = scanner.take(NUMBER) ?? scanner.expected("a number");
  return { kind: /\D/.test(digits) ? "decimal" : "integer", text: sign + digits };
}

export function string(scanner: Scanner): string {
  const token = scanner.take(STRING) ?? failAtString(scanner);
  return token.startsWith('"""')
    ? token.slice(3, -3)
    : token.slice(1, -1).replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}

export function map(scanner: Scanner): Options {
  const entries = (): Setting[] => (scanner.sees("}") ? [] : scanner.list(mapEntry));
  return { kind: "map", entries: scanner.enclosed("{", entries, "}") };
}

export function constantOrMap(scanner: Scanner): Constant | Options {
  return scanner.sees("{") ? map(scanner) : constant(scanner);
}

/** The `WITH { … }` that may end a command. */
export function withOptions(scanner: Scanner): Options | undefined {
  return scanner.accept("with") ? map(scanner) : undefined;
}

function mapEntry(scanner: Scanner): Setting {
  const name = string(scanner);
  scanner.expect(":");
  return { name, value: constantOrMap(scanner) };
}

function scalar(scanner: Scanner): Scalar | undefined {
  if (scanner.sees('"')) return { kind: "string", value: string(scanner) };
  const truth = scanner.acceptAny("true", "false");
  if (truth) return { kind: "boolean", value: truth === "true" };
  return seesNumber(scanner) ? number(scanner) : undefined;
}

function arrayItems(scanner: Scanner): Scalar[] {
  let family: string | undefined;
  return scanner.list(() => {
    const start = scanner.offset;
    const item = scalar(scanner) ?? scanner.expected("a number, a string or a boolean");
    const own = "text" in item ? "number" : item.kind;
    family ??= own;
    if (own !== family) scanner.fail(`an array of ${family}s cannot hold a ${own}`, start);
    return item;
  });
}

function withUnit(scanner: Scanner, amount: NumberLiteral): Constant {
  const word = scanner.peek(WORD)?.toLowerCase();
  if (word === undefined || EXPRESSION_KEYWORDS.has(word)) return amount;
  const unit = TIME_UNITS.get(word) ?? scanner.expected("an operator or a unit of time");
  scanner.take(WORD);
  return { kind: "timespan", amount: amount.text, unit };
}

function failAtString(scanner: Scanner): never {
  const end = scanner.offset + (scanner.peek(SOUND_START_OF_STRING) ?? "").length;
  if (end === scanner.offset) scanner.expected("a string in double quotes");
  if (scanner.text[end] === "\\") {
    scanner.fail("this is no escape: double the backslash, or use triple quotes", end);
  }
  scanner.fail("this string is not closed on its line");
}
