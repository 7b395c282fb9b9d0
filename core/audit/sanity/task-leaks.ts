import type { Case } from "../../../schemas/case.ts";
import { hasKey } from "../../../schemas/criterion.ts";
import type { Weakness } from "../../../schemas/sanity.ts";
import type { PlacedCase } from "../../dataset/loading/dataset.ts";
import { typedKeys } from "../../grading/checks/keys.ts";
import { listedOptions } from "../../grading/reading/listed-options.ts";
import { truncate } from "../../base/system/text.ts";
import { flattened, secretsOf } from "./secrets.ts";

const LABEL = String.raw`answer(?: key)?|verdict|ground truth|hint(?!.{1,30}\b(?:answer|verdict|correct)\b)|expected|(?:correct|right) (?:option|choice|solution|label)`;
const VALUE = String.raw`[^\n]{1,200}?(?=[.;,!](?:\s|$)|[)\]}]|$)`;
const STATEMENT = new RegExp(
  String.raw`\b(?:${LABEL})["'*]*(?: (?:is|was):?| ?[:=])[ *]*(?:option )?\(?(${VALUE})(, or\b|, \S+,? or\b)?`,
  "gim",
);
/** Before a statement, these make it an instruction or an example. */
const SUPPOSING =
  /\b(?:if|whether|when|unless|e\.g|example|like|such as|format|form|either|or)\b(?:[^.?!]|\.\S)*$/i;
const CONTEXT_LENGTH = 60;

interface Statement {
  text: string;
  /** The statement with what leads up to it. */
  passage: string;
  isRight: boolean;
}

/** A key may occur in its task, as an option does. It leaks when the task says that it is the answer. */
export function leaksInTasks(cases: readonly PlacedCase[]): Weakness[] {
  const read = cases.map((placed) => ({ placed, statements: statementsIn(placed.content) }));
  // A passage that is wrong for another case is part of a template, and right here by chance.
  const templates = new Set(
    read.flatMap(({ statements }) =>
      statements.flatMap(({ passage, isRight }) => (isRight ? [] : passage)),
    ),
  );
  return read.flatMap(({ placed: { caseId, content }, statements }): Weakness[] => {
    const stated = statements.find(({ passage, isRight }) => isRight && !templates.has(passage));
    const secret = secretsOf(content).find(({ text }) =>
      flattened(content.task.input).includes(text),
    );
    const leak = stated ? `its answer: ${JSON.stringify(truncate(stated.text, 80))}` : secret?.name;
    if (leak === undefined) return [];
    return [{ check: "leak-in-task", case: caseId, reason: `The task gives away ${leak}.` }];
  });
}

function statementsIn(content: Case): Statement[] {
  const { input } = content.task;
  return [...input.matchAll(STATEMENT)].flatMap(({ 0: text, 1: value = "", 2: others, index }) => {
    const before = input.slice(Math.max(0, index - CONTEXT_LENGTH), index);
    const line = before.slice(before.lastIndexOf("\n") + 1);
    if (others !== undefined || SUPPOSING.test(line)) return [];
    const said = flattened(value.replace(/^["'`*]+|["'`*]+$/g, ""));
    return { text, passage: before + text, isRight: rightAnswers(content).includes(said) };
  });
}

/** The keys, and the wording of the options that they name. */
function rightAnswers({ task, truth }: Case): string[] {
  const options = listedOptions(task.input);
  return truth.criteria
    .filter(hasKey)
    .flatMap(typedKeys)
    .flatMap((key) => [key, options.get(key.toUpperCase()) || key])
    .map(flattened);
}
