import type { Expression } from "../tree.ts";
import { literal, map } from "./constants.ts";
import { expression } from "./expressions.ts";
import { column, identifier, NO_KEYWORDS, seesName } from "./names.ts";
import type { Scanner } from "./scanner.ts";

/** A constant, a column, a call or an expression in brackets, with its casts. */
export function primary(scanner: Scanner): Expression {
  const operand = scanner.sees("(")
    ? scanner.enclosed("(", expression, ")")
    : (literal(scanner) ?? named(scanner));
  return casts(scanner, operand);
}

export function casts(scanner: Scanner, operand: Expression): Expression {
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
