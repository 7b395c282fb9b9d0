import type { SigmaMapping } from "../../../schemas/sigma.ts";
import { parseCondition } from "./condition.ts";
import { isYamlMap, readDocuments, type YamlMap } from "./document.ts";
import { outcomeOf, RuleError, within, type Outcome } from "./rule-error.ts";
import { searchReader } from "./search.ts";
import { LOG_SOURCE_KEYS, type Expression, type LogSource, type SigmaRule } from "./tree.ts";

const UNSUPPORTED_KEYS = {
  correlation: "Correlation rules are not supported",
  filter: "Filter rules are not supported",
  action: "Rule collections (`action`) are not supported",
};

/** The mapping is needed only for a rule with placeholders. */
export function parseSigma(text: string, mapping?: SigmaMapping): Outcome<{ rule: SigmaRule }> {
  return outcomeOf(() => {
    const document = onlyRule(readDocuments(text));
    const title = document.get("title");
    const rule = {
      ...(typeof title === "string" && { title }),
      logsource: readLogSource(document.get("logsource") ?? new Map()),
      condition: readDetection(document.get("detection"), mapping),
    };
    return { rule };
  });
}

function onlyRule(documents: unknown[]): YamlMap {
  for (const [key, complaint] of Object.entries(UNSUPPORTED_KEYS)) {
    if (documents.some((document) => isYamlMap(document) && document.has(key))) {
      throw new RuleError(`${complaint}: give one rule that matches single events.`);
    }
  }
  const [document] = documents;
  if (documents.length > 1) {
    throw new RuleError(`There are ${documents.length} YAML documents. Give one rule.`);
  }
  if (isYamlMap(document)) return document;
  throw new RuleError("This is not a Sigma rule, which is a YAML map with a `detection`.");
}

function readLogSource(given: unknown): LogSource {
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

function readDetection(detection: unknown, mapping?: SigmaMapping): Expression {
  if (!isYamlMap(detection)) {
    throw new RuleError("The rule needs a `detection`: a map of searches and a `condition`.");
  }
  const readSearch = searchReader(mapping?.placeholders);
  const searches = new Map<string, Expression>();
  for (const [key, search] of detection) {
    const name = String(key);
    if (name === "condition" || name === "timeframe") continue;
    const operand = within(name, () => readSearch(search));
    searches.set(name, { kind: "search", name, operand });
  }
  const condition = within("condition", () => parseCondition(detection.get("condition"), searches));
  if (detection.has("timeframe")) {
    throw new RuleError("timeframe: aggregations over time are not supported.");
  }
  return condition;
}
