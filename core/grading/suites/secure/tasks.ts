import type { SuiteMode } from "../../../../schemas/suite.ts";
import type { CriterionTemplate } from "../../importing/criterion-template.ts";

export const TEMPERATURE = 0.7;

/** Every reference opens with the same words, which the prompt gives, so 0.5 would ask too little. */
const RERT_THRESHOLD = 0.7;

const OPTIONS = ["A", "B", "C", "D", "X"];
const TRUE_OR_FALSE = ["T", "F", "X"];

const letters =
  (choices: readonly string[]) =>
  (mode: SuiteMode): CriterionTemplate => ({
    check: "choice",
    choices,
    abstain: "X",
    ...(mode === "published" && { reading: "first-capital" }),
  });

/** How each task is graded, by the name of its environment, in the paper's order. */
export const TASKS = {
  maet: letters(OPTIONS),
  cwet: letters(OPTIONS),
  kcv: letters(TRUE_OR_FALSE),
  vood: letters(TRUE_OR_FALSE),
  rert: () => ({ check: "rouge-l", threshold: RERT_THRESHOLD }),
  cpst: () => ({ check: "cvss" }),
} satisfies Record<string, (mode: SuiteMode) => CriterionTemplate>;

export type TaskName = keyof typeof TASKS;

export const TASK_NAMES = Object.keys(TASKS) as TaskName[];
