import type { CriterionOf } from "../../../schemas/criterion.ts";
import { MAX_ANSWER_LENGTH, normalText } from "../reading/normal-form.ts";
import type { Check } from "./check.ts";
import { keyDefects, noAnswer, refangedFor, typedKeys } from "./keys.ts";
import { REASONING_MENDED } from "../criteria/versions.ts";

type Contains = CriterionOf<"contains">;

export const contains: Check<Contains> = {
  version: 2,
  mended: { 2: `A defanged indicator equals a plain key. ${REASONING_MENDED}` },
  defects: (criterion) => keyDefects(criterion),
  keys,
  grade(criterion, reply) {
    const text = normalText(refangedFor(criterion, reply), criterion.caseSensitive);
    if (text === "") return noAnswer();
    const outcome = keys(criterion).some((key) => text.includes(key)) ? "pass" : "fail";
    // Nothing is extracted, and only a short reply can stand for its own answer.
    return text.length <= MAX_ANSWER_LENGTH ? { outcome, answer: text } : { outcome };
  },
};

function keys(criterion: Contains): string[] {
  return typedKeys(criterion).map((key) => normalText(key, criterion.caseSensitive));
}
