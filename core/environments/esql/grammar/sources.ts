import type { IndexPattern, PromqlParameter, SourceCommand } from "../tree.ts";
import { string } from "./constants.ts";
import { fields } from "./expressions.ts";
import { COMMAND, NAME, PARAMETER, SOURCE, STRING, type Scanner } from "./scanner.ts";
import { unquoted, type Keywords } from "./names.ts";

const FROM_KEYWORDS: Keywords = new Set(["metadata", "with"]);

export function sourceCommand(scanner: Scanner): SourceCommand {
  if (scanner.accept("promql", COMMAND)) return promql(scanner);
  if (scanner.accept("show", COMMAND)) {
    scanner.expect("info");
    return { kind: "show" };
  }
  return rowSource(scanner) ?? scanner.expected("FROM, TS, ROW, SHOW or PROMQL");
}

export function indexPattern(scanner: Scanner, keywords = FROM_KEYWORDS): IndexPattern {
  if (scanner.sees('"')) return { kind: "index", index: string(scanner) };
  const part = (): string => sourceName(scanner, "an index pattern", keywords);
  const first = part();
  const place = scanner.accept(":") ? { cluster: first, index: part() } : { index: first };
  return { kind: "index", ...place, selector: scanner.accept("::") ? part() : undefined };
}

/** The sources that a subquery may have too. */
export function rowSource(scanner: Scanner): SourceCommand | undefined {
  if (scanner.accept("row", COMMAND)) return { kind: "row", fields: fields(scanner) };
  const kind = (["from", "ts"] as const).find((name) => scanner.accept(name, COMMAND));
  if (!kind) return undefined;
  const sources = scanner.list(() =>
    scanner.sees("(") ? scanner.subquery() : indexPattern(scanner),
  );
  const metadata = scanner.accept("metadata", SOURCE)
    ? scanner.list(() => sourceName(scanner, "a metadata field", FROM_KEYWORDS))
    : [];
  return { kind, sources, metadata };
}

function sourceName(scanner: Scanner, what: string, keywords: Keywords): string {
  const name = scanner.peek(SOURCE);
  if (name === undefined || keywords.has(name.toLowerCase()) || name === scanner.peek(PARAMETER)) {
    scanner.expected(what);
  }
  scanner.take(SOURCE);
  return name;
}

const VALUE = /(?:[^"=|,() \t\r\n/]|\/[^*/])+/y;
const PIECE = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|(?:#|\/\/)[^\r\n]*|[^"'`]/y;

/** PromQL is a language of its own. It is kept as text, in which brackets and quotes must close. */
function promql(scanner: Scanner): SourceCommand {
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
