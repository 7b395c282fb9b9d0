import type { CriterionOf } from "../../../schemas/criterion.ts";
import { normalValues, readShortAnswer } from "../reading/committed.ts";
import { kindOf } from "../reading/values/kinds.ts";
import type { Check } from "./check.ts";
import { keyDefects, noAnswer, noteAbstention, typedKeys } from "./keys.ts";

const IS_PROSE =
  "is no short value, so only its very words pass. Shorten it, or set `askJudge: true`";

export const shortAnswer: Check<CriterionOf<"short-answer">> = {
  version: 1,
  defects: (criterion) =>
    keyDefects(criterion, (key) => (criterion.askJudge || kindOf(key) ? undefined : IS_PROSE)),
  keys: (criterion, task) => normalValues(typedKeys(criterion), task),
  grade(criterion, reply, task) {
    const { result, value, reason } = readShortAnswer(reply, typedKeys(criterion), task);
    const read = { ...(value !== undefined && { answer: value }), ...(reason && { reason }) };
    if (result === "unanswered") return noteAbstention({ ...noAnswer(), ...read }, reply);
    if (result === "unclear") return { outcome: "unsettled", ...read };
    return { outcome: result === "right" ? "pass" : "fail", ...read };
  },
};
