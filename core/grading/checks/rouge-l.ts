import type { CriterionOf } from "../../../schemas/criterion.ts";
import { comparableTokens, rougeF1, rougeTokens } from "../reading/rouge.ts";
import type { Check } from "./check.ts";
import { keyDefects, noAnswer, noteAbstention, typedKeys } from "./keys.ts";
import { REASONING_MENDED } from "../criteria/versions.ts";

/** The work grows with the words of the key times those of the reply. */
const MAX_WORD_PAIRS = 100_000_000;
/** Beyond one for each character. Finding words in other scripts is slow. */
const MAX_EXTRA_BYTES = 200_000;
const TOO_LONG = "The key and the reply are too long to compare.";

export const rougeL: Check<CriterionOf<"rouge-l">> = {
  version: 2,
  mended: { 2: `Words in every script count. ${REASONING_MENDED}` },
  defects: (criterion) =>
    keyDefects(criterion, (key) =>
      rougeTokens(key).length > 0 ? undefined : "has no letter or digit to compare",
    ),
  keys: (criterion) => typedKeys(criterion).map((key) => rougeTokens(key).join(" ")),
  grade(criterion, reply) {
    if (Buffer.byteLength(reply) - reply.length > MAX_EXTRA_BYTES) {
      return { outcome: "unsettled", reason: TOO_LONG };
    }
    const words = rougeTokens(reply);
    // Left out of the mean, an empty reply would raise it.
    if (words.length === 0) return { ...noAnswer(), metrics: { rougeL: 0 } };
    const keys = typedKeys(criterion).map(rougeTokens);
    if (keys.some((key) => key.length * words.length > MAX_WORD_PAIRS)) {
      return { outcome: "unsettled", reason: TOO_LONG };
    }
    const best = Math.max(0, ...keys.map((key) => rougeF1(key, comparableTokens(words, key))));
    const outcome = best >= criterion.threshold ? "pass" : "fail";
    return noteAbstention({ outcome, answer: words.join(" "), metrics: { rougeL: best } }, reply);
  },
};
