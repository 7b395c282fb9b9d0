import type { Case } from "../../../schemas/case.ts";
import { hasKey } from "../../../schemas/criterion.ts";
import type { Weakness } from "../../../schemas/sanity.ts";
import type { PlacedCase } from "../../dataset/loading/dataset.ts";
import { gradeReply } from "../../grading/checks/index.ts";
import { groupBy } from "../../base/system/collections.ts";
import { truncate } from "../../base/system/text.ts";
import { keyParts, replyOf } from "./replies.ts";

/** Of 20 fair coins, 18 or more fall alike once in 2,500 times. */
const FEWEST_CASES = 20;
const NEARLY_ALL = 0.9;
const CANDIDATES = 5;

/** Only keys count here: an agent can investigate well and still always conclude the same. */
export function constantAnswer(cases: readonly PlacedCase[]): Weakness[] {
  const keyed = cases
    .map(({ content }) => content)
    .filter(({ truth, twinOf }) => twinOf === undefined && truth.criteria.some(hasKey));
  if (keyed.length < FEWEST_CASES) return [];
  for (const reply of commonestAnswers(keyed)) {
    const passed = passesIfNearlyAll(reply, keyed);
    if (passed === undefined) continue;
    const reason = `The constant answer ${truncate(reply, 80)} is right on ${passed} of ${keyed.length} cases. Add cases with other keys.`;
    return [{ check: "constant-answer", case: null, reason }];
  }
  return [];
}

function commonestAnswers(cases: readonly Case[]): string[] {
  const answers = cases.flatMap((content) => [
    replyOf(keyParts(content)),
    ...content.truth.criteria
      .filter(hasKey)
      .flatMap(({ field, accept }) => accept.map((value) => replyOf([{ field, value }]))),
  ]);
  return [...groupBy(answers, (answer) => answer)]
    .sort(([, left], [, right]) => right.length - left.length)
    .slice(0, CANDIDATES)
    .map(([answer]) => answer);
}

function passesIfNearlyAll(reply: string, cases: readonly Case[]): number | undefined {
  let possible = cases.length;
  for (const { task, truth } of cases) {
    const isRight = truth.criteria
      .filter(hasKey)
      .every((criterion) => gradeReply(criterion, reply, task).outcome === "pass");
    if (!isRight && --possible / cases.length < NEARLY_ALL) return undefined;
  }
  return possible;
}
