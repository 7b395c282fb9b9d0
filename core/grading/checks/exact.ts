import type { CriterionOf } from "../../../schemas/criterion.ts";
import { normalText } from "../reading/normal-form.ts";
import { labelledAnswer, unwrapped } from "../reading/presentation.ts";
import type { Check } from "./check.ts";
import { gradeAnswer, keyDefects, refangedFor, typedKeys } from "./keys.ts";
import { REASONING_MENDED } from "../criteria/versions.ts";

type Exact = CriterionOf<"exact">;

export const exact: Check<Exact> = {
  version: 2,
  mended: {
    2: `Labels such as "Antwort:" are read, and a defanged indicator equals a plain key. ${REASONING_MENDED}`,
  },
  defects: (criterion) => keyDefects(criterion),
  keys,
  grade(criterion, typed) {
    const reply = refangedFor(criterion, typed);
    const accepted = keys(criterion);
    const whole = normal(reply, criterion);
    const labelled = accepted.includes(whole) ? undefined : labelledAnswer(reply);
    return gradeAnswer(labelled === undefined ? whole : normal(labelled, criterion), accepted);
  },
};

function keys(criterion: Exact): string[] {
  return typedKeys(criterion).map((key) => normal(key, criterion));
}

function normal(text: string, { caseSensitive }: Exact): string {
  return normalText(unwrapped(text), caseSensitive);
}
