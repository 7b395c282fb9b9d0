// The parts that a rule and a filter have in common.
import { parseCondition } from "./condition.ts";
import { isYamlMap, type YamlMap } from "./document.ts";
import { RuleError, within } from "./rule-error.ts";
import { LOG_SOURCE_KEYS, type Expression, type LogSource } from "./tree.ts";

export type ReadSearch = (search: unknown) => Expression;

export function readLogSource(document: YamlMap): LogSource {
  const given = document.get("logsource") ?? new Map();
  if (!isYamlMap(given)) {
    throw new RuleError("logsource: must be a map of category, product and service.");
  }
  const logsource: LogSource = {};
  for (const key of LOG_SOURCE_KEYS) {
    const value = given.get(key) ?? undefined;
    if (typeof value === "string") logsource[key] = value;
    else if (value !== undefined) throw new RuleError(`logsource: ${key}: must be one name.`);
  }
  return logsource;
}

/** Whether a log source has all the values that a wider one names. */
export function isWithin(logsource: LogSource, wider: LogSource): boolean {
  return LOG_SOURCE_KEYS.every(
    (key) => wider[key] === undefined || wider[key].toLowerCase() === logsource[key]?.toLowerCase(),
  );
}

export function readDetection(detection: unknown, readSearch: ReadSearch): Expression {
  if (!isYamlMap(detection)) {
    throw new RuleError("The rule needs a `detection`: a map of searches and a `condition`.");
  }
  const searches = new Map<string, Expression>();
  for (const [key, search] of detection) {
    const name = String(key);
    if (name === "condition" || name === "timeframe") continue;
    const operand = within(name, () => readSearch(search));
    searches.set(name, { kind: "search", name, operand });
  }
  const condition = within("condition", () => parseCondition(detection.get("condition"), searches));
  if (detection.has("timeframe")) {
    throw new RuleError("timeframe: is not supported. Write a correlation with a `timespan`.");
  }
  return condition;
}
