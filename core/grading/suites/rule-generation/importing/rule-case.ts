import type { CaseInput } from "../../../../../schemas/case.ts";
import type { Circumstances } from "../../../../../schemas/criteria/rule-generation.ts";
import {
  CodeEvaluatorId,
  JudgedEvaluatorId,
  type EvaluatorId,
} from "../../../../../schemas/rule-generation.ts";
import type { SuiteMode } from "../../../../../schemas/suite.ts";
import { techniquesOf, listOf } from "../fields.ts";
import { COMPARISONS } from "../judged.ts";
import type { Thresholds } from "./choose-evaluators.ts";
import { esqlOf, type Reference } from "./reference.ts";
import { parseEsql, sourcesOf } from "../../../../environments/languages.ts";
import { unique } from "../../../../base/values.ts";

const AVAILABLE_DATA = /\bAvailable data:[ \t]*(.+)/i;

type CriterionInput = CaseInput["truth"]["criteria"][number];

export interface Scoring {
  evaluators: readonly EvaluatorId[];
  thresholds: Thresholds;
  mode: SuiteMode;
  /** All that the agent's environment has, if that is known. */
  indices?: readonly string[];
}

/** A case with a criterion for each evaluator, and with its defaults left out. */
export function ruleCase(id: string, reference: Reference, scoring: Scoring): CaseInput {
  const { mode, evaluators } = scoring;
  const { category } = reference;
  const wanted = indicesOf(reference);
  const circumstances: Partial<Circumstances> = {
    ...(mode === "published" && { mode }),
    ...(category === "negative" && { negative: true }),
    index: presenceOf(wanted, scoring.indices),
  };
  const criteria = evaluators.map((evaluator) => {
    const judged = JudgedEvaluatorId.safeParse(evaluator).data;
    return judged
      ? judgedCriterion(judged, reference, circumstances)
      : codeCriterion(CodeEvaluatorId.parse(evaluator), reference, circumstances, scoring);
  });
  return { id, type: category, task: { input: requestOf(reference, wanted) }, truth: { criteria } };
}

function requestOf({ prompt, description = "" }: Reference, indices: readonly string[]): string {
  const request = prompt ?? `Create a detection rule for this: ${description.replace(/\s+/g, " ")}`;
  const isComplete = namesItsData(request) || indices.every((name) => request.includes(name));
  return isComplete ? request : `${request}\n\nAvailable data: ${indices.join(", ")}`;
}

function presenceOf(wanted: string[], known?: readonly string[]): Circumstances["index"] {
  if (!known || wanted.length === 0) return undefined;
  return wanted.some((one) => known.some((other) => overlap(one, other))) ? "present" : "absent";
}

function codeCriterion(
  evaluator: CodeEvaluatorId,
  { severity, riskScore, threat }: Reference,
  circumstances: Partial<Circumstances>,
  { thresholds, mode }: Scoring,
): CriterionInput {
  const compared: Partial<Record<CodeEvaluatorId, object>> = {
    "severity-match": { severity },
    "risk-score-match": { riskScore },
    "mitre-accuracy": { techniques: techniquesOf(threat, { nested: mode !== "published" }) },
  };
  const terms = { threshold: thresholds[evaluator], ...compared[evaluator] };
  return {
    id: evaluator,
    check: "rule-generation",
    evaluator,
    ...circumstances,
    ...(!circumstances.negative && terms),
  };
}

function judgedCriterion(
  evaluator: JudgedEvaluatorId,
  reference: Reference,
  circumstances: Partial<Circumstances>,
): CriterionInput {
  const compared = {
    "esql-functional-equivalence": esqlOf(reference),
    "rule-name": reference.name,
    // A request that was made from the description gives it away.
    "rule-description": reference.prompt && reference.description,
  };
  return {
    id: evaluator,
    check: "judge",
    criterion: COMPARISONS[evaluator].question,
    reference: circumstances.negative ? undefined : compared[evaluator],
    onlyWithJudge: true,
    ruleGeneration: { evaluator, ...circumstances },
  };
}

function namesItsData(prompt: string): boolean {
  return AVAILABLE_DATA.test(prompt);
}

/** The index patterns that the prompt names, else those of `index`, else those that the ES|QL reads. */
function indicesOf(reference: Reference): string[] {
  const { prompt = "", index } = reference;
  const parsed = parseEsql(esqlOf(reference) ?? "");
  const lists = [
    AVAILABLE_DATA.exec(prompt)?.[1]?.replace(/\(.*|\.\s*$/, ""),
    listOf(index).join(","),
    parsed.ok ? sourcesOf(parsed.query).join(",") : undefined,
  ];
  const list = lists.find((text) => text?.trim()) ?? "";
  return unique(list.split(/[\s,"`]+/)).filter((name) => name !== "" && !name.startsWith("-"));
}

/** Whether some name fits both patterns. Either may hold `*`. */
export function overlap(left: string, right: string): boolean {
  // reached[j]: some text fits both the part of `left` read so far and the first j of `right`.
  let reached: boolean[] = [];
  for (let i = 0; i <= left.length; i++) {
    const above = reached;
    reached = [];
    for (let j = 0; j <= right.length; j++) {
      const [mine, theirs] = [left[i - 1], right[j - 1]];
      reached[j] =
        (i === 0 && j === 0) ||
        (above[j] === true && (mine === "*" || right[j] === "*")) ||
        (reached[j - 1] === true && (theirs === "*" || left[i] === "*")) ||
        (above[j - 1] === true && mine === theirs);
    }
  }
  return reached[right.length] === true;
}
