import type { Task } from "../../../schemas/case.ts";
import type { CriterionOf } from "../../../schemas/criterion.ts";
import { isVector, readCvssKey, readCvssScore, readCvssVector } from "../reading/cvss.ts";
import type { Check } from "./check.ts";
import { keyDefects, noAnswer, noteAbstention, typedKeys } from "./keys.ts";
import { REASONING_MENDED } from "../criteria/versions.ts";

type Cvss = CriterionOf<"cvss">;

/** Takes the error of floating point out of a difference, so that 7.8 is 0.3 from 7.5. */
const DIGITS = 6;

export const cvss: Check<Cvss> = {
  version: 4,
  mended: { 4: REASONING_MENDED },
  defects: (criterion) =>
    keyDefects(criterion, (key) =>
      readCvssKey(key) === undefined
        ? "is neither a score from 0 to 10 nor a complete CVSS vector"
        : undefined,
    ),
  keys: (criterion) => typedKeys(criterion).map((key) => String(readCvssKey(key) ?? key.trim())),
  grade(criterion, reply, task) {
    const score = scoreOf(reply, criterion, task);
    if (score === undefined) return noteAbstention(noAnswer(), reply);
    const answer = String(score);
    const keys = typedKeys(criterion).flatMap((key) => readCvssKey(key) ?? []);
    if (keys.length === 0) return { outcome: "fail", answer };
    const mad = Number(Math.min(...keys.map((key) => Math.abs(score - key))).toFixed(DIGITS));
    return { outcome: mad <= criterion.tolerance ? "pass" : "fail", answer, metrics: { mad } };
  },
};

/** The key's form is read first. Where a task gives a vector to score, repeating it is no answer. */
function scoreOf(reply: string, { expected }: Cvss, task: Task): number | undefined {
  return isVector(expected)
    ? (readCvssVector(reply) ?? readCvssScore(reply))
    : (readCvssScore(reply) ?? readCvssVector(reply, task.input));
}
