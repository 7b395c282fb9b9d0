import type { ArithmeticStep, Expression, Field } from "../tree.ts";
import { constant, literal, map, seesNumber } from "./constants.ts";
import { column, identifier, NO_KEYWORDS, seesName, target } from "./names.ts";
import type { Scanner } from "./scanner.ts";

/** From the loosest binding to the tightest: OR, AND, NOT, predicates, comparison, sum, product. */
export function expression(scanner: Scanner): Expression {
  return junction(scanner, "or", () => junction(scanner, "and", negation));
}

function junction(
  scanner: Scanner,
  kind: "and" | "or",
  operand: (scanner: Scanner) => Expression,
): Expression {
  const operands = scanner.list(operand, kind);
  return operands.length === 1 ? operands[0] : { kind, operands };
}

function negation(scanner: Scanner): Expression {
  if (scanner.accept("not")) return { kind: "not", operand: scanner.nested(negation) };
  if (seesSign(scanner)) return predicate(scanner, comparison(scanner));
  if (!scanner.sees("(")) return afterPrimary(scanner, primary(scanner));

  const operands = scanner.enclosed("(", () => scanner.list(expression), ")");
  if (operands.length === 1) return afterPrimary(scanner, casts(scanner, operands[0]));
  const negated = scanner.accept("not");
  scanner.expect("in");
  return { kind: "in_subquery", negated, operands, subquery: scanner.subquery() };
}

function afterPrimary(scanner: Scanner, operand: Expression): Expression {
  return scanner.accept(":")
    ? { kind: "match", operand, query: constant(scanner) }
    : predicate(scanner, comparison(scanner, operand));
}

function predicate(scanner: Scanner, operand: Expression): Expression {
  if (scanner.accept("is")) {
    const negated = scanner.accept("not");
    scanner.expect("null");
    return { kind: "is_null", negated, operand };
  }
  const negated = scanner.accept("not");
  if (scanner.accept("in")) return membership(scanner, operand, negated);
  const kind = scanner.acceptAny("like", "rlike");
  if (kind) return { kind, negated, operand, patterns: patterns(scanner) };
  return negated ? scanner.expected("IN, LIKE or RLIKE") : operand;
}

function membership(scanner: Scanner, operand: Expression, negated: boolean): Expression {
  if (scanner.looksAhead(() => scanner.accept("(") && !!scanner.acceptAny("from", "row", "ts"))) {
    return { kind: "in_subquery", negated, operands: [operand], subquery: scanner.subquery() };
  }
  const list = scanner.enclosed("(", () => scanner.list(comparison), ")");
  return { kind: "in", negated, operand, list };
}

function patterns(scanner: Scanner): Expression[] {
  if (!scanner.sees("(")) return [primary(scanner)];
  const start = scanner.offset;
  const list = scanner.enclosed("(", () => scanner.list(expression), ")");
  if (list.length === 1) return [casts(scanner, list[0])];
  return list.every(({ kind }) => kind === "string" || kind === "parameter")
    ? list
    : scanner.fail("a list of patterns holds only strings and parameters", start);
}

/** Comparisons do not chain. `first` is the first operand, if it has been read already. */
function comparison(scanner: Scanner, first?: Expression): Expression {
  const left = sum(scanner, first);
  const operator = scanner.acceptAny("==", "!=", "<", "<=", ">", ">=");
  return operator ? { kind: "comparison", operator, left, right: sum(scanner) } : left;
}

function sum(scanner: Scanner, first?: Expression): Expression {
  return arithmetic(scanner, product(scanner, first), ["+", "-"], product);
}

function product(scanner: Scanner, first = signed(scanner)): Expression {
  return arithmetic(scanner, first, ["*", "/", "%"], signed);
}

function arithmetic(
  scanner: Scanner,
  first: Expression,
  operators: ArithmeticStep["operator"][],
  operand: (scanner: Scanner) => Expression,
): Expression {
  const steps: ArithmeticStep[] = [];
  for (;;) {
    const operator = scanner.acceptAny(...operators);
    if (!operator) return steps.length === 0 ? first : { kind: "arithmetic", first, steps };
    steps.push({ operator, operand: operand(scanner) });
  }
}

function signed(scanner: Scanner): Expression {
  const operator = seesSign(scanner) && scanner.acceptAny("+", "-");
  return operator ? { kind: "sign", operator, operand: scanner.nested(signed) } : primary(scanner);
}

/** The sign of a number is part of that number. */
function seesSign(scanner: Scanner): boolean {
  return (scanner.sees("-") || scanner.sees("+")) && !seesNumber(scanner);
}

/** A constant, a column, a call or an expression in brackets, with its casts. */
export function primary(scanner: Scanner): Expression {
  const operand = scanner.sees("(")
    ? scanner.enclosed("(", expression, ")")
    : (literal(scanner) ?? named(scanner));
  return casts(scanner, operand);
}

function casts(scanner: Scanner, operand: Expression): Expression {
  if (!scanner.accept("::")) return operand;
  const types = scanner.list(() => identifier(scanner).toLowerCase(), "::");
  return { kind: "cast", operand, types };
}

function named(scanner: Scanner): Expression {
  if (!seesName(scanner)) {
    const isCall = scanner.looksAhead(
      () => scanner.acceptAny("first", "last") !== undefined && scanner.sees("("),
    );
    return isCall ? call(scanner, identifier(scanner, NO_KEYWORDS)) : scanner.expected("a value");
  }
  const reference = column(scanner);
  const [part, ...others] = reference.parts;
  if (others.length > 0) return reference;
  if (scanner.sees("(")) return call(scanner, reference.name);
  return typeof part === "object" ? part : reference;
}

function call(scanner: Scanner, name: string): Expression {
  const args = scanner.enclosed("(", callArguments, ")");
  return { kind: "call", name: name.startsWith("?") ? name : name.toLowerCase(), args };
}

function callArguments(scanner: Scanner): Expression[] {
  if (scanner.sees(")")) return [];
  if (scanner.accept("*")) return [{ kind: "star" }];
  const args = [expression(scanner)];
  while (scanner.accept(",")) {
    if (scanner.sees("{")) return [...args, map(scanner)];
    args.push(expression(scanner));
  }
  return args;
}

export function fields(scanner: Scanner): Field[] {
  return scanner.list(field);
}

export function field(scanner: Scanner): Field {
  const name = target(scanner);
  const start = scanner.offset;
  return { target: name, value: expression(scanner), text: scanner.textFrom(start) };
}
