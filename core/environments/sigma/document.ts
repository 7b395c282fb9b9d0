import { LineCounter, visit, type Document } from "yaml";
import { messageOf } from "../../base/errors.ts";
import { withCommas } from "../../base/values.ts";
import { parseYamlDocuments } from "../../base/data.ts";
import { RuleError } from "./rule-error.ts";

const MAX_RULE_LENGTH = 500_000;
const MAX_ALIASED = 4_000_000;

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

/** Text or a bare number, as it was typed. */
export function textOf(value: unknown): string | undefined {
  if (value instanceof BareNumber) return value.typed;
  return typeof value === "string" ? value : undefined;
}

/** One name, or a list of them. */
export function readNames(given: unknown): string[] {
  const names = [given].flat().map(textOf);
  if (names.every((name) => name !== undefined) && !names.includes("")) return names;
  throw new RuleError("must be a name, or a list of names.");
}

/** The YAML documents in a text, as maps, lists, strings, bare numbers and nulls. */
export function readDocuments(text: string): unknown[] {
  if (text.length > MAX_RULE_LENGTH) {
    throw new RuleError(`The rule is over ${withCommas(MAX_RULE_LENGTH)} characters.`);
  }
  const lineCounter = new LineCounter();
  const invalidAt = (offset: number, cause: string): RuleError =>
    new RuleError(`The rule is not valid YAML. Line ${lineCounter.linePos(offset).line}: ${cause}`);
  try {
    return parseYamlDocuments(text, { lineCounter, merge: true, maxAliased: MAX_ALIASED })
      .map((document): unknown => {
        const [error] = document.errors;
        if (error) throw invalidAt(error.pos[0], error.message);
        keepAsTyped(document);
        return document.toJS({ mapAsMap: true }) as unknown;
      })
      .filter((document) => document !== null);
  } catch (error) {
    if (error instanceof RuleError) throw error;
    throw new RuleError(`The rule is not valid YAML: ${messageOf(error)}`);
  }
}

function keepAsTyped(document: Document): void {
  visit(document, {
    Scalar(role, scalar) {
      const { value, source = "" } = scalar;
      if (typeof value === "number" && role !== "key") scalar.value = new BareNumber(source);
      else if (typeof value === "number" || typeof value === "boolean") scalar.value = source;
    },
  });
}
