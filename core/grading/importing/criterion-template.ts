import { EsqlSyntaxCriterion } from "../../../schemas/criteria/esql-syntax.ts";
import { JudgeCriterion } from "../../../schemas/criteria/judge.ts";
import { KeyedCriterion } from "../../../schemas/criterion.ts";
import { GroundsealError } from "../../base/errors.ts";
import { compilePattern } from "../reading/pattern.ts";
import { importsForJudge, USUAL_CRITERION } from "./judged.ts";
import type { ImportCasesOptions } from "./options.ts";

const IMPORTABLE = [...KeyedCriterion.options, EsqlSyntaxCriterion, JudgeCriterion];
const JUDGE_SETTINGS = ["criterion", "criterionColumn", "judge"] as const;

/** What every imported criterion has in common: all but its key. */
export type CriterionTemplate = { check: string } & Record<string, unknown>;

export function criterionTemplate(options: ImportCasesOptions): CriterionTemplate {
  const { check = impliedCheck(options), pattern, tolerance, choices, field } = options;
  const { abstain, threshold } = options;
  const schema = IMPORTABLE.find(({ shape }) => shape.check.value === check);
  if (!schema) {
    const kinds = IMPORTABLE.map(({ shape }) => shape.check.value).join(", ");
    throw new GroundsealError("usage", `There is no check ${check}.`, `Choose one of: ${kinds}.`);
  }

  const caseSensitive = options.caseSensitive ? true : undefined;
  const given = { pattern, tolerance, threshold, choices, abstain, field, caseSensitive };
  const settings = Object.entries(given).filter(([, value]) => value !== undefined);
  const stray = settings.find(([name]) => !(name in schema.shape));
  if (stray) throw usage(stray[0], `does not go with --check ${check}`);

  requireIndexBase(check, options);
  if (check === "judge") return judgeTemplate(options);
  const askJudge = check === "short-answer" && options.judge !== undefined;
  const forJudge = JUDGE_SETTINGS.find(
    (name) => options[name] !== undefined && !(askJudge && name === "judge"),
  );
  if (forJudge) throw usage(forJudge, `does not go with --check ${check}`);

  const template = { check, ...Object.fromEntries(settings), ...(askJudge && { askJudge }) };
  const key = "expected" in schema.shape && { expected: "" };
  const issue = schema.safeParse({ ...template, ...key }).error?.issues[0];
  if (issue) {
    const name = String(issue.path[0]);
    const cause =
      name in template ? `is not valid: ${issue.message}` : `is needed for --check ${check}`;
    throw usage(name, cause);
  }
  if (pattern !== undefined) requirePattern(pattern);
  return template;
}

function judgeTemplate({ criterion, criterionColumn }: ImportCasesOptions): CriterionTemplate {
  if (criterion?.trim() === "") throw usage("criterion", "is empty");
  if (criterion !== undefined && criterionColumn !== undefined) {
    throw usage("criterion", "does not go with --criterion-column");
  }
  return { check: "judge", criterion: criterion ?? USUAL_CRITERION };
}

function impliedCheck(options: ImportCasesOptions): string {
  const { pattern, tolerance, choices, optionColumns } = options;
  if (importsForJudge(options)) return "judge";
  if (pattern !== undefined) return "pattern";
  if (tolerance !== undefined) return "number";
  if (options.threshold !== undefined) return "rouge-l";
  if (options.indexBase !== undefined) return "choice";
  return choices || options.abstain || optionColumns?.length ? "choice" : "exact";
}

function requireIndexBase(check: string, { indexBase, optionColumns }: ImportCasesOptions): void {
  if (indexBase === undefined) return;
  if (![0, 1].includes(indexBase)) throw usage("indexBase", "must be 0 or 1");
  if (check !== "choice" && check !== "set" && !optionColumns?.length) {
    throw usage("indexBase", "needs --option-column, --check choice or --check set");
  }
}

function requirePattern(pattern: string): void {
  const compiled = compilePattern(pattern, false);
  if (compiled instanceof SyntaxError) throw usage("pattern", `is not valid: ${compiled.message}`);
}

function usage(setting: string, cause: string): GroundsealError {
  const flag = setting.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return new GroundsealError(
    "usage",
    `--${flag} ${cause}.`,
    "See `groundseal import cases --help`.",
  );
}
