import type { CriterionOf } from "../../../schemas/criterion.ts";
import { formatDecimal, isWithin, parseDecimal } from "../reading/decimal.ts";
import { readNumber, readSoleNumber } from "../reading/number.ts";
import type { Check } from "./check.ts";
import { keyDefects, noAnswer, typedKeys } from "./keys.ts";
import { REASONING_MENDED } from "../criteria/versions.ts";

export const number: Check<CriterionOf<"number">> = {
  version: 2,
  mended: {
    2: `Scale words such as "million" count, a part of a power, fraction or bound is no answer, and numbers in other scripts are read. ${REASONING_MENDED}`,
  },
  defects: (criterion) =>
    keyDefects(criterion, (key) => (readSoleNumber(key) ? undefined : "is not one decimal number")),
  keys: (criterion) =>
    typedKeys(criterion).map((key) => {
      const value = readSoleNumber(key);
      return value ? formatDecimal(value) : key.trim();
    }),
  grade(criterion, reply) {
    const answer = readNumber(reply);
    if (!answer) return noAnswer();
    const tolerance = parseDecimal(String(criterion.tolerance));
    const passes = typedKeys(criterion)
      .map(readSoleNumber)
      .some((key) => key && tolerance && isWithin(answer, key, tolerance));
    return { outcome: passes ? "pass" : "fail", answer: formatDecimal(answer) };
  },
};
