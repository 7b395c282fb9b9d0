import type { PromqlParameter, SourceCommand } from "../tree.ts";
import { string } from "./constants.ts";
import { NAME, PARAMETER, STRING } from "./lexemes.ts";
import { unquoted } from "./names.ts";
import type { Scanner } from "./scanner.ts";

const VALUE = /(?:[^"=|,() \t\r\n/]|\/[^*/])+/y;
const PIECE = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|(?:#|\/\/)[^\r\n]*|[^"'`]/y;

/** PromQL is a language of its own. It is kept as text, in which brackets and quotes must close. */
export function promql(scanner: Scanner): SourceCommand {
  const parameters: PromqlParameter[] = [];
  while (scanner.looksAhead(() => takeName(scanner) !== undefined && scanner.accept("="))) {
    const name = unquoted(takeName(scanner) ?? "");
    scanner.expect("=");
    if (scanner.sees("(")) {
      return { kind: "promql", parameters, target: name, text: queryText(scanner) };
    }
    parameters.push({ name, values: scanner.list(value) });
  }
  return { kind: "promql", parameters, text: queryText(scanner) };
}

function takeName(scanner: Scanner): string | undefined {
  if (scanner.peek(STRING) !== undefined) return string(scanner);
  return scanner.take(NAME) ?? scanner.take(PARAMETER);
}

function value(scanner: Scanner): string {
  return scanner.sees('"') ? string(scanner) : (scanner.take(VALUE) ?? scanner.expected("a value"));
}

function queryText(scanner: Scanner): string {
  const start = scanner.offset;
  let depth = 0;
  while (!scanner.isAtEnd && !scanner.sees("|") && !(depth === 0 && scanner.sees(")"))) {
    const piece = scanner.take(PIECE) ?? scanner.fail("this string is never closed");
    if (piece === "(") depth++;
    if (piece === ")") depth--;
  }
  if (depth > 0) scanner.expect(")");
  return scanner.textFrom(start) || scanner.expected("a PromQL query");
}
