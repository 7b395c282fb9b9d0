import { BareNumber, isYamlMap } from "./document.ts";
import { readModifiers } from "./modifiers.ts";
import type { Placeholders } from "./pattern.ts";
import { allowance, RuleError, within } from "./rule-error.ts";
import { joined, type Expression, type Match } from "./tree.ts";
import { testsOf, type Value } from "./value-tests.ts";

const MAX_TESTS = 20_000;

/** Reads the searches of one rule, which share one limit on their size. */
export function searchReader(placeholders: Placeholders = {}): (search: unknown) => Expression {
  const spend = allowance(MAX_TESTS, `the rule has over ${MAX_TESTS} values in all.`);

  function readField(key: string, given: unknown): Expression {
    const [name, ...names] = key.split("|");
    const field = name === "" ? undefined : name;
    const modifiers = readModifiers(names, field === undefined);
    function matchOf(values: Value[]): Match {
      const tests = values.flatMap((value) => {
        const made = testsOf(value, modifiers, placeholders);
        spend(made.length);
        return made;
      });
      const typed = values.map((value) => (value instanceof BareNumber ? value.typed : value));
      return { kind: "match", field, modifiers: names, values: typed, tests };
    }
    const values = listOf(given).map(readValue);
    if (field === undefined && values.includes(null)) throw new RuleError("is empty, or has null.");
    const groups = modifiers.all ? values.map((value) => [value]) : [values];
    const operand = joined("and", groups.map(matchOf));
    return modifiers.negated ? { kind: "not", operand } : operand;
  }

  return (search) => {
    const items = listOf(search);
    const alternatives = items.filter(isYamlMap).map((map) => {
      if (map.size === 0) throw new RuleError("is an empty map.");
      const fields = [...map].map(([key, given]) => {
        const name = typeof key === "string" ? key : "";
        return within(name, () => readField(name, given));
      });
      return joined("and", fields);
    });
    const keywords = items.filter((item) => !isYamlMap(item));
    if (keywords.length > 0) alternatives.push(readField("", keywords));
    return joined("or", alternatives);
  };
}

function listOf(given: unknown): unknown[] {
  const items: unknown[] = Array.isArray(given) ? given : [given];
  if (items.length === 0) throw new RuleError("is an empty list.");
  return items;
}

function readValue(value: unknown): Value {
  if (value === null || typeof value === "string" || value instanceof BareNumber) return value;
  throw new RuleError("a value must be text, a number or null. Write a nested field as `a.b`.");
}
