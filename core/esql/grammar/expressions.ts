import type { ArithmeticStep, Expression } from "../tree.ts";
import { constant, seesNumber } from "./constants.ts";
import { casts, primary } from "./primaries.ts";
import type { Scanner } from "./scanner.ts";
import { subquery } from "./sources.ts";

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
  return { kind: "in_subquery", negated, operands, subquery: subquery(scanner) };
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
    return { kind: "in_subquery", negated, operands: [operand], subquery: subquery(scanner) };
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
