import type { CriterionOf } from "../../../schemas/criterion.ts";
import { unique } from "../../base/values.ts";
import { readList } from "../reading/list.ts";
import { normalText } from "../reading/normal-form.ts";
import type { Check } from "./check.ts";
import { gradeAnswer, keyDefects, noAnswer, typedKeys } from "./keys.ts";

type SetOfItems = CriterionOf<"set">;

export const set: Check<SetOfItems> = {
  version: 1,
  defects: (criterion) =>
    keyDefects(criterion, (key) =>
      readList(key) ? undefined : "lists no items: write [] for the empty set",
    ),
  keys: (criterion) => keySets(criterion).map(normalSet),
  grade(criterion, reply) {
    const items = readItems(reply, criterion);
    if (!items) return noAnswer();
    const accepted = keySets(criterion);
    const known = new Set(accepted.flat());
    const answer = normalSet(items.flatMap((item) => splitAtAnd(item, known)));
    return gradeAnswer(answer, accepted.map(normalSet));
  },
};

function keySets(criterion: SetOfItems): string[][] {
  return typedKeys(criterion)
    .map((key) => readItems(key, criterion))
    .filter((items) => items !== undefined);
}

function readItems(text: string, { caseSensitive }: SetOfItems): string[] | undefined {
  return readList(text)?.map((item) => normalText(item, caseSensitive));
}

/** `red and blue` is two items and `command and control` is one: only the key can tell. */
function splitAtAnd(item: string, known: Set<string>): string[] {
  const parts = item.split(" and ");
  return !known.has(item) && parts.some((part) => known.has(part)) ? parts : [item];
}

/** Sorted and joined by commas, or as JSON where that would read back as another set. */
function normalSet(items: string[]): string {
  const sorted = unique(items).sort();
  const joined = sorted.join(", ");
  const json = JSON.stringify(sorted);
  return JSON.stringify(readList(joined)) === json ? joined : json;
}
