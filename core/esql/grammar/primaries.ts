import type { Expression } from "../tree.ts";
import { literal, map } from "./constants.ts";
import { expression } from "./expressions.ts";
import { NAME } from "./lexemes.ts";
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
  const args = [argument(scanner)];
  while (scanner.accept(",")) {
    if (scanner.sees("{")) return [...args, map(scanner)];
    args.push(argument(scanner));
  }
  return args;
}

function argument(scanner: Scanner): Expression {
  if (!scanner.looksAhead(() => skipsLambdaHead(scanner))) return expression(scanner);
  const names = (): string[] => (scanner.sees(")") ? [] : scanner.list(identifier));
  const parameters = scanner.sees("(") ? scanner.enclosed("(", names, ")") : [identifier(scanner)];
  scanner.expect("->");
  return { kind: "lambda", parameters, body: expression(scanner) };
}

function skipsLambdaHead(scanner: Scanner): boolean {
  if (!scanner.accept("(")) return scanner.take(NAME) !== undefined && scanner.sees("->");
  scanner.list(() => scanner.take(NAME));
  return scanner.accept(")") && scanner.sees("->");
}
