import { parseEsql } from "./parse.ts";
import { sourcesOf } from "./walk.ts";

const EVERY_INDEX = /^(?:[^:]+:)?\*+(?:::\w+)?$/;

/** Why a query is not fit to be a rule, as a sentence: it does not parse, or reads every index. */
export function esqlSyntaxFault(
  text: string,
  { allowsBareStar = false }: { allowsBareStar?: boolean } = {},
): string | undefined {
  const parsed = parseEsql(text);
  if (!parsed.ok) {
    const { line, column, message } = parsed.error;
    return `The query does not parse at line ${line}, column ${column}: ${message}.`;
  }
  return !allowsBareStar && sourcesOf(parsed.query).some((source) => EVERY_INDEX.test(source))
    ? "The query reads from a bare *, which is every index."
    : undefined;
}
