import { isScalar, LineCounter, parseAllDocuments, visit, type Document } from "yaml";
import { messageOf } from "../errors.ts";
import { quoted, RuleError } from "./rule-error.ts";

const MAX_RULE_LENGTH = 500_000;

/** A number without quotes, which keeps its spelling: `007` is not `7`. */
export class BareNumber {
  readonly typed: string;

  constructor(typed: string) {
    this.typed = typed;
  }
}

export type YamlMap = ReadonlyMap<unknown, unknown>;

export function isYamlMap(value: unknown): value is YamlMap {
  return value instanceof Map;
}

/** The YAML documents in a text, as maps, lists, strings, bare numbers and nulls. */
export function readDocuments(text: string): unknown[] {
  if (text.length > MAX_RULE_LENGTH) {
    throw new RuleError(`The rule is over ${MAX_RULE_LENGTH.toLocaleString("en-US")} characters.`);
  }
  const lineCounter = new LineCounter();
  const invalidAt = (offset: number, cause: string): RuleError =>
    new RuleError(`The rule is not valid YAML. Line ${lineCounter.linePos(offset).line}: ${cause}`);
  try {
    // The library's own search for repeated keys takes quadratic time.
    const options = { lineCounter, prettyErrors: false, merge: true, uniqueKeys: false };
    return parseAllDocuments(text, options)
      .map((document): unknown => {
        const [error] = document.errors;
        if (error) throw invalidAt(error.pos[0], error.message);
        keepAsTyped(document, invalidAt);
        return document.toJS({ mapAsMap: true }) as unknown;
      })
      .filter((document) => document !== null);
  } catch (error) {
    if (error instanceof RuleError) throw error;
    throw new RuleError(`The rule is not valid YAML: ${messageOf(error)}`);
  }
}

function keepAsTyped(
  document: Document,
  invalidAt: (offset: number, cause: string) => RuleError,
): void {
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { value, source, range } of items.map(({ key }) => key).filter(isScalar)) {
        if (seen.has(value))
          throw invalidAt(range?.[0] ?? 0, `${quoted(source ?? "")} is repeated.`);
        seen.add(value);
      }
    },
    Scalar(role, scalar) {
      const { value, source = "" } = scalar;
      if (typeof value === "number" && role !== "key") scalar.value = new BareNumber(source);
      else if (typeof value === "number" || typeof value === "boolean") scalar.value = source;
    },
  });
}
