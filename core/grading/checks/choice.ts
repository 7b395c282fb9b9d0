import type { Task } from "../../../schemas/case.ts";
import type { CriterionOf } from "../../../schemas/criterion.ts";
import { isAbstention } from "../reading/abstention.ts";
import { readChoice } from "../reading/choice.ts";
import { listedOptions, type Options } from "../reading/listed-options.ts";
import type { Check } from "./check.ts";
import { gradeAnswer, keyDefects, noAnswer, typedKeys } from "./keys.ts";
import { REASONING_MENDED } from "../criteria/versions.ts";

type Choice = CriterionOf<"choice">;

export const ANY_LETTER: Options = new Map(
  Array.from("ABCDEFGHIJKLMNOPQRSTUVWXYZ", (letter) => [letter, ""]),
);

// `nan` is what a data frame writes for an empty cell.
const BLANK_OPTION = /^(?:nan(?:$|,| {2})|$)/;

/** The recipe as it is used, blind to T and F. */
const FIRST_CAPITAL = /[A-DX]/;

export const choice: Check<Choice> = {
  version: 2,
  mended: {
    2: `More ways to state a choice are read, in more languages, and an option that is rejected or one of several is no answer. ${REASONING_MENDED}`,
  },
  defects: (criterion, task) => keyDefects(criterion, (key) => keyFault(key, criterion, task)),
  keys: (criterion, task) => keys(criterion, validChoices(criterion, task)),
  grade(criterion, reply, task) {
    const choices = validChoices(criterion, task);
    const accepted = keys(criterion, choices);
    const answer = criterion.reading ? FIRST_CAPITAL.exec(reply)?.[0] : readChoice(reply, choices);
    const grade = gradeAnswer(answer, accepted);
    if (criterion.abstain === undefined || grade.outcome === "pass") return grade;

    const abstention = normalLabel(criterion.abstain);
    if (answer === abstention) return { ...grade, abstained: true };
    if (answer !== undefined || criterion.reading || !isAbstention(reply)) return grade;
    return accepted.includes(abstention)
      ? gradeAnswer(abstention, accepted)
      : { ...noAnswer(), abstained: true };
  },
};

function keys(criterion: Choice, choices: Options): string[] {
  return typedKeys(criterion).map(
    (key) => readChoice(key, choices) ?? readChoice(key, ANY_LETTER) ?? key.trim(),
  );
}

function keyFault(key: string, criterion: Choice, task: Task): string | undefined {
  const choices = validChoices(criterion, task);
  const label = readChoice(key, choices);
  if (label === undefined) {
    return choices === ANY_LETTER
      ? "is not a letter, and the task lists no options: name the valid answers in `choices`"
      : `is not one of the options (${[...choices.keys()].join(", ")})`;
  }
  const text = optionsOf(task).get(label);
  return text !== undefined && BLANK_OPTION.test(text) ? "names a blank option" : undefined;
}

function validChoices({ choices, abstain }: Choice, task: Task): Options {
  const listed = optionsOf(task);
  const usual = listed.size > 0 ? listed : ANY_LETTER;
  if (!choices && abstain === undefined) return usual;
  const labels = [...(choices ?? usual.keys()), abstain ?? []].flat().map(normalLabel);
  return new Map(labels.map((label) => [label, listed.get(label) ?? ""]));
}

function normalLabel(label: string): string {
  return label.length === 1 ? label.toUpperCase() : label.trim();
}

// Every run of a case is graded against the same task.
const optionsByTask = new WeakMap<Task, Options>();

export function optionsOf(task: Task): Options {
  const options = optionsByTask.get(task) ?? listedOptions(task.input);
  optionsByTask.set(task, options);
  return options;
}
