import { CodeEvaluatorId, type EvaluatorId } from "../../../../../schemas/rule-generation.ts";
import { GroundsealError } from "../../../../base/errors.ts";
import { quote } from "../../../../base/values.ts";
import { EVALUATOR_NAMES, isEvaluatorId } from "../evaluator-names.ts";

const ALL = Object.keys(EVALUATOR_NAMES).filter(isEvaluatorId);
const OPTIONAL: readonly EvaluatorId[] = ["rule-name", "rule-description"];

/** The lowest score that passes, for the evaluators that have scores between 0 and 1. */
const THRESHOLDS = { "field-coverage": 1, "mitre-accuracy": 0.5, "risk-score-match": 0.5 };

export type Thresholds = Partial<Record<CodeEvaluatorId, number>>;

/** Each name is an evaluator's id or published name, a group, `default` or `all`. */
export function chooseEvaluators(names: readonly string[] = ["default"]): EvaluatorId[] {
  const chosen = new Set(names.flatMap((name) => name.split(",")).flatMap(evaluatorsNamed));
  return ALL.filter((id) => chosen.has(id));
}

/** Each setting is `NAME=SCORE`. */
export function chooseThresholds(settings: readonly string[] = []): Thresholds {
  const thresholds: Thresholds = { ...THRESHOLDS };
  for (const setting of settings) {
    const [name = "", amount] = setting.split("=");
    const [id, other] = evaluatorsNamed(name);
    const score = Number(amount);
    if (!id || other || !(id in THRESHOLDS) || !(score > 0 && score <= 1)) {
      const hint = `Give a score above 0 and up to 1, as in mitre-accuracy=0.8, for one of: ${Object.keys(THRESHOLDS).join(", ")}.`;
      throw new GroundsealError("usage", `${quote(setting)} is no threshold.`, hint);
    }
    thresholds[CodeEvaluatorId.parse(id)] = score;
  }
  return thresholds;
}

function evaluatorsNamed(typed: string): EvaluatorId[] {
  const key = keyOf(typed);
  if (key === "all") return ALL;
  const usual = ALL.filter((id) => !OPTIONAL.includes(id));
  if (key === "default") return usual;
  const found = [
    ...ALL.filter((id) => keyOf(id) === key),
    ...usual.filter((id) => keyOf(EVALUATOR_NAMES[id].group) === key && keyOf(id) !== key),
  ];
  if (found.length > 0) return found;
  const hint = `Choose from: ${ALL.join(", ")}; a group, such as structure; default; all.`;
  throw new GroundsealError("usage", `There is no evaluator ${quote(typed)}.`, hint);
}

/** The same for an id and its published name. */
function keyOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z]/g, "");
}
