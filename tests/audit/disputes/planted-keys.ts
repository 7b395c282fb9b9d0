import { listDisputes } from "../../../core/audit/disputes/list-disputes.ts";
import { quiz } from "../../grading/graded-dataset.ts";

export const VALUE_CHECKS = ["short-answer", "contains", "exact"];

const PREAMBLE =
  "I went through the alerts and the related sign-in and process tables for the period in question, and compared what each of them recorded.";

/** Ways in which models give a value. No two families on a case share one. */
const WORDINGS: ((value: string) => string)[] = [
  (value) => `The answer is ${value}.`,
  (value) => `Based on the logs, it was \`${value}\`.`,
  (value) => `${PREAMBLE}\n\nThe evidence points to **${value}**.`,
  (value) => JSON.stringify({ answer: value, confidence: "high" }),
  (value) => `After reviewing the incident, I found that it is ${value}`,
  (value) => `<think>Check the tables first.</think>\n${PREAMBLE}\n\nFinal answer: ${value}`,
  (value) => `${value} is what the records show.`,
];

export interface Question {
  id: string;
  input: string;
  key: string;
  /** What each family commits to. */
  values: string[];
}

/** The open disputes, once each family has given its value in words of its own. */
export async function disputesUnder(check: string, questions: Question[]) {
  const place = await quiz(
    questions.map(({ id, input, key }) => ({
      id,
      task: { input },
      truth: { criteria: [{ check, expected: key }] },
    })),
  );
  await place.addRuns(
    questions.flatMap(({ id, values }, at) =>
      values.map((value, family) => ({
        case: id,
        variant: `model-${family}`,
        output: WORDINGS[(at + family) % WORDINGS.length]!(value),
      })),
    ),
  );
  return { ...place, disputes: (await listDisputes(place.workspace, "quiz")).disputes };
}
