import { Case } from "../../../schemas/case.ts";
import { hasKey, type CheckKind } from "../../../schemas/criterion.ts";
import type { IncomingCase } from "../../dataset/editing.ts";
import { kindOf } from "../reading/values/kinds.ts";

/** How each check errs on a key that is one value. */
const FAULTS: Partial<Record<CheckKind, string>> = {
  exact: "fails a right value that stands in a sentence",
  contains: "passes a reply that denies the key or lists it among others",
  "rouge-l": "fails a right value in a long sentence, and passes a near miss",
};
/** Cases, spread evenly, that speak for a larger file. */
const SAMPLE_SIZE = 500;
/** Fewer plain words or numbers than this may be labels, such as yes and no, which suit `exact`. */
const MOST_LABELS = 20;

/** A note that names `short-answer`, if it would suit most keys better than their check does. */
export function betterCheckNotes(cases: readonly IncomingCase[]): string[] {
  const step = Math.ceil(cases.length / SAMPLE_SIZE);
  const criteria = cases
    .filter((_, at) => at % step === 0)
    .flatMap(({ json }) => Case.parse(JSON.parse(json)).truth.criteria.filter(hasKey));
  const check = criteria[0]?.check;
  const fault = check && FAULTS[check];
  if (!fault) return [];

  const keys = criteria.map(({ expected }) => expected).filter((key) => key.trim() !== "");
  const mayBeLabels = check === "exact" && new Set(keys).size < MOST_LABELS;
  const suited = keys
    .map(kindOf)
    .filter((kind) => kind !== undefined && !(mayBeLabels && ["name", "number"].includes(kind)));
  if (2 * suited.length <= keys.length) return [];
  return [
    `Most keys are single values, which --check short-answer would suit better: ${check} ${fault}. To switch, import again with it and --replace.`,
  ];
}
