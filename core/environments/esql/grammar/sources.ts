import type { IndexPattern, SourceCommand } from "../tree.ts";
import { string } from "./constants.ts";
import { fields } from "./fields.ts";
import { COMMAND, PARAMETER, SOURCE } from "./lexemes.ts";
import type { Keywords } from "./names.ts";
import { promql } from "./promql.ts";
import type { Scanner } from "./scanner.ts";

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
