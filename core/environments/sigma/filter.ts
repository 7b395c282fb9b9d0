import { quote } from "../../base/values.ts";
import { isWithin, readDetection, readLogSource, type ReadSearch } from "./detection.ts";
import { isYamlMap, readNames, type YamlMap } from "./document.ts";
import { RuleError, within } from "./rule-error.ts";
import type { Expression, LogSource } from "./tree.ts";

/** A condition that is added to other rules. */
export interface Filter {
  /** Names or ids. With none, it is for every rule of its log source. */
  rules: string[];
  logsource: LogSource;
  condition: Expression;
}

export function readFilter(document: YamlMap, readSearch: ReadSearch): Filter {
  const logsource = readLogSource(document);
  return within("filter", () => {
    const section = document.get("filter");
    if (!isYamlMap(section) || !section.has("rules")) {
      throw new RuleError("must be a map of `rules`, searches and a `condition`.");
    }
    const given = section.get("rules");
    const isForAll = typeof given === "string" && /^(any|all)$/i.test(given);
    const rules = isForAll ? [] : within("rules", () => readNames(given));
    const detection = new Map([...section].filter(([key]) => key !== "rules"));
    const condition = readDetection(detection, readSearch);
    // The specification's example drops what such a condition matches, and pySigma keeps only that.
    if (!hasNegation(condition)) {
      throw new RuleError(
        "condition: with no `not`, it could mean the events to drop or those to keep. Write `not selection` to drop them.",
      );
    }
    return { rules, logsource, condition };
  });
}

function hasNegation(expression: Expression): boolean {
  if (expression.kind === "search") return hasNegation(expression.operand);
  return "operands" in expression
    ? expression.operands.some(hasNegation)
    : expression.kind === "not";
}

/** `names` are a rule's name and id. A correlation has no log source. */
export function appliesTo(filter: Filter, names: string[], logsource?: LogSource): boolean {
  const fits = logsource !== undefined && isWithin(logsource, filter.logsource);
  if (filter.rules.length === 0) return fits;
  const named = filter.rules.find((name) => names.includes(name));
  if (named === undefined || fits) return named !== undefined;
  const cause = logsource ? "has another log source" : "is a correlation. Name its rules";
  throw new RuleError(`A filter names ${quote(named)}, which ${cause}.`);
}
