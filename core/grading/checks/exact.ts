import type { CriterionOf } from "../../../schemas/criterion.ts";
import { normalText } from "../reading/normal-form.ts";
import { labelledAnswer, unwrapped } from "../reading/presentation.ts";
import type { Check } from "./check.ts";
import { gradeAnswer, keyDefects, typedKeys } from "./keys.ts";

type Exact = CriterionOf<"exact">;

export const exact: Check<Exact> = {
  version: 1,
  defects: (criterion) => keyDefects(criterion),
  keys,
  grade(criterion, reply) {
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
