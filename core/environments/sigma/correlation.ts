// Reads the `correlation` section of a rule.
import { quote } from "../../base/values.ts";
import { isYamlMap, readNames, textOf, type YamlMap } from "./document.ts";
import { RuleError, within } from "./rule-error.ts";
import { requireNumber } from "./search.ts";
import { CORRELATION_TYPES, type Bound, type Correlation, type SigmaRule } from "./tree.ts";

const KEYS = ["type", "rules", "group-by", "timespan", "condition", "aliases", "generate"];
const SECONDS = new Map(Object.entries({ s: 1, m: 60, h: 3600, d: 86_400 }));
const OPERATORS = new Map<unknown, Bound["operator"]>([
  ["gt", ">"],
  ["gte", ">="],
  ["lt", "<"],
  ["lte", "<="],
  ["eq", "="],
  ["neq", "<>"],
]);

/** `ruleNamed` gives one and the same object for a rule's name and for its id. */
export function readCorrelation(
  document: YamlMap,
  ruleNamed: (name: string) => SigmaRule,
): Correlation {
  const section = document.get("correlation");
  if (!isYamlMap(section)) throw new RuleError("must be a map with a `type`, `rules` and more.");
  const unknown = [...section.keys()].map(String).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) {
    throw new RuleError(`${quote(unknown)} is not supported. The keys are: ${KEYS.join(", ")}.`);
  }
  const part = <Part>(key: string, read: (given: unknown) => Part): Part =>
    within(key, () => read(section.get(key) ?? undefined));

  const type = part("type", readType);
  const rules = part("rules", (given) => readRules(given, ruleNamed));
  return {
    type,
    rules,
    groupBy: part("group-by", (given = []) => [...new Set(readNames(given))]),
    seconds: part("timespan", readTimespan),
    ...part("condition", (given) => readCondition(given, type, rules.length)),
    aliases: part("aliases", (given = new Map()) => readAliases(given, rules, ruleNamed)),
    // The specification has it beside `correlation`, and pySigma inside.
    generate: part("generate", (given = document.get("generate") ?? "false") => readFlag(given)),
  };
}

function readType(given: unknown): Correlation["type"] {
  const typed = textOf(given);
  const type = CORRELATION_TYPES.find((known) => known === typed?.toLowerCase());
  if (type) return type;
  const fault = typed === undefined ? "is missing" : `${quote(typed)} is not supported`;
  throw new RuleError(`${fault}. The types are: ${CORRELATION_TYPES.join(", ")}.`);
}

function readRules(given: unknown, ruleNamed: (name: string) => SigmaRule): SigmaRule[] {
  const rules = readNames(given ?? []).map(ruleNamed);
  if (rules.length === 0) throw new RuleError("must list the names or ids of rules.");
  if (new Set(rules).size < rules.length) {
    throw new RuleError("names a rule twice. To ask for several of its events, use event_count.");
  }
  return rules;
}

function readTimespan(given: unknown): number {
  const [, count, unit = ""] = /^(\d{1,7})(.)$/.exec(textOf(given) ?? "") ?? [];
  const seconds = Number(count) * (SECONDS.get(unit) ?? 0);
  if (seconds > 0) return seconds;
  throw new RuleError("must be a whole number above 0 and one of s, m, h and d, such as 90m.");
}

function readCondition(
  given: unknown,
  type: Correlation["type"],
  rules: number,
): Pick<Correlation, "fields" | "bounds"> {
  const isTemporal = type.startsWith("temporal");
  const allRules = { fields: [], bounds: [{ operator: ">=" as const, number: String(rules) }] };
  if (isTemporal && given === undefined) return allRules;
  if (isTemporal && typeof given === "string") {
    throw new RuleError("an expression over rules is not supported. Use a count, as in `gte: 2`.");
  }
  const bounds = isYamlMap(given) ? [...given].filter(([key]) => key !== "field") : [];
  if (!isYamlMap(given) || bounds.length === 0) {
    throw new RuleError("must be a map with a comparison, such as `gte: 10`.");
  }
  const read = { fields: readFields(given.get("field"), type), bounds: bounds.map(readBound) };
  if (type === "value_sum" || type === "value_avg") return read;

  // If any count fits, one does that is 1 or lies next to a bound.
  const near = read.bounds.flatMap(({ number }) =>
    [-1, 0, 1].map((by) => Math.round(Number(number)) + by),
  );
  const counts = isTemporal ? Array.from({ length: rules }, (_, n) => n + 1) : [1, ...near];
  const [fewest] = counts.filter((n) => n > 0 && read.bounds.every((bound) => holds(bound, n)));
  if (fewest === undefined) {
    const range = isTemporal ? `from 1 to ${rules}` : "of 1 or more";
    throw new RuleError(`no count ${range} meets it. An alert on an absence is not supported.`);
  }
  if (isTemporal && fewest === rules) return allRules;
  if (type !== "temporal_ordered") return read;
  throw new RuleError("a sequence of only some of its rules is not supported.");
}

function readFields(given: unknown, type: Correlation["type"]): string[] {
  const fields = within("field", () => readNames(given ?? []));
  if (!type.startsWith("value_")) {
    if (fields.length > 0) throw new RuleError(`${type} takes no \`field\`.`);
  } else if (fields.length === 0 || (fields.length > 1 && type !== "value_count")) {
    throw new RuleError(`${type} needs one \`field\`.`);
  }
  return fields;
}

function readBound([key, given]: [unknown, unknown]): Bound {
  const operator = OPERATORS.get(key);
  if (!operator) {
    const known = [...OPERATORS.keys()].join(", ");
    throw new RuleError(`${quote(String(key))} is not supported. The comparisons are: ${known}.`);
  }
  const number = within(String(key), () => requireNumber(textOf(given) ?? ""));
  return { operator, number };
}

function holds({ operator, number }: Bound, count: number): boolean {
  const order = Math.sign(count - Number(number));
  return operator.includes(order < 0 ? "<" : order > 0 ? ">" : "=");
}

function readAliases(
  given: unknown,
  rules: readonly SigmaRule[],
  ruleNamed: (name: string) => SigmaRule,
): Correlation["aliases"] {
  const shape = "must map each alias to a map from rules to their fields.";
  if (!isYamlMap(given)) throw new RuleError(shape);
  const aliases = [...given].map(([key, fields]): [string, (string | undefined)[]] => {
    if (!isYamlMap(fields)) throw new RuleError(shape);
    const byRule = new Map<SigmaRule, string>();
    for (const [name, field] of fields) {
      if (typeof field !== "string") throw new RuleError(shape);
      const rule = ruleNamed(String(name));
      if (!rules.includes(rule)) throw new RuleError(`${quote(String(name))} is not in \`rules\`.`);
      byRule.set(rule, field);
    }
    return [String(key), rules.map((rule) => byRule.get(rule))];
  });
  return new Map(aliases);
}

function readFlag(given: unknown): boolean {
  if (typeof given === "string" && /^(true|false)$/i.test(given)) return /^t/i.test(given);
  throw new RuleError("must be true or false.");
}
