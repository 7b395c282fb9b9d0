import type { Task } from "../../../schemas/case.ts";
import type { CriterionOf } from "../../../schemas/criterion.ts";
import { unique } from "../../base/values.ts";
import { readList } from "../reading/list.ts";
import { normalText, singleSpaced } from "../reading/normal-form.ts";
import type { Check } from "./check.ts";
import { gradeAnswer, keyDefects, noAnswer, typedKeys } from "./keys.ts";
import { REASONING_MENDED } from "../criteria/versions.ts";
import { joiningWords, UNSPACED } from "../reading/languages.ts";
import type { Options } from "../reading/listed-options.ts";
import { unwrapped } from "../reading/presentation.ts";
import { listsRejects, statedList } from "../reading/stated-list.ts";
import { refang } from "../reading/values/refang.ts";
import { ANY_LETTER, optionsOf } from "./choice.ts";

type SetOfItems = CriterionOf<"set">;

const MARKED = /^(?:[Oo]ptions? )?\(?([A-Z])(?:[.):](?: (.+))?)?$/;

export const set: Check<SetOfItems> = {
  version: 2,
  mended: {
    2: `Items are read from a closing line, a stated answer or run-together letters, and defanged indicators equal plain ones. ${REASONING_MENDED}`,
  },
  defects: (criterion) =>
    keyDefects(criterion, (key) =>
      readList(key) ? undefined : "lists no items: write [] for the empty set",
    ),
  keys: (criterion, task) => keySets(criterion, task).map(normalSet),
  grade(criterion, reply, task) {
    const sets = keySets(criterion, task);
    const accepted = sets.map(normalSet);
    const known = new Set(sets.flat());
    const read = (text: string): string | undefined => {
      const items = readItems(text, criterion, task, known);
      return items && normalSet(items);
    };
    const whole = read(reply);
    const isKey = whole !== undefined && accepted.includes(whole);
    const stated = isKey ? reply : statedList(reply, task.input);
    if (listsRejects(stated, task.input)) return noAnswer();
    return gradeAnswer(stated === reply ? whole : read(stated), accepted);
  },
};

function keySets(criterion: SetOfItems, task: Task): string[][] {
  return typedKeys(criterion)
    .map((key) => readItems(key, criterion, task, new Set()))
    .filter((items) => items !== undefined);
}

/** The items in normal form. `known` holds those of the keys. */
function readItems(
  text: string,
  { caseSensitive }: SetOfItems,
  task: Task,
  known: ReadonlySet<string>,
): string[] | undefined {
  const normal = (item: string): string => normalText(item, caseSensitive);
  const listed = optionsOf(task);
  const areLetters = known.size > 0 && [...known].every((item) => /^[a-z]$/i.test(item));
  const options = listed.size === 0 && areLetters ? ANY_LETTER : listed;
  const itemsIn = (part: string): string[] =>
    (known.has(normal(part)) ? [part] : lettersOf(unwrapped(part), options)).map(normal);
  return readList(refang(text))?.flatMap((item) => {
    const whole = itemsIn(item);
    if (whole.every((one) => known.has(one))) return whole;
    const words = whole.flatMap((one) => one.split(" "));
    if (words.every((word) => known.has(word) && /\d/.test(word))) return words;
    // `red and blue` is two items and `command and control` is one: only the key can tell.
    const parts = splitAtAnd(singleSpaced(item)).flatMap(itemsIn);
    const isSeveral =
      parts.some((part) => known.has(part)) ||
      (parts.length > 1 && parts.every((part) => options.has(part.toUpperCase())));
    return isSeveral ? parts : whole;
  });
}

let and: RegExp | undefined;

function splitAtAnd(item: string): string[] {
  const words = joiningWords("conjunction");
  and ??= new RegExp(`(?:^| )(?:${words}|AND|And|[&+]) |(?=[${UNSPACED}])(?:${words}|と)`, "u");
  return item.split(and).filter((part) => part.trim() !== "");
}

/** The letters of the task's options that an item stands for: `AC`, `(A)`, `A. Its text`. Else the item. */
function lettersOf(item: string, options: Options): string[] {
  if (options.size === 0) return [item];
  const [, letter = "", text = ""] = MARKED.exec(item) ?? [];
  const own = options.get(letter);
  if (own !== undefined && (text === "" || isSameText(text, own))) return [letter];
  const letters = /^[A-Z](?: ?[A-Z]){1,25}$/.test(item) ? Array.from(item.replaceAll(" ", "")) : [];
  // In any other order they more likely spell a word, such as BAD.
  const isRun = letters.every((one, at) => options.has(one) && one > (letters[at - 1] ?? ""));
  const isOption = [...options.values()].includes(item);
  return letters.length > 0 && isRun && !isOption ? letters : [item];
}

function isSameText(left: string, right: string): boolean {
  return normalText(unwrapped(left), false) === normalText(unwrapped(right), false);
}

/** Sorted and joined by commas, or as JSON where that would read back as another set. */
function normalSet(items: string[]): string {
  const sorted = unique(items).sort();
  const joined = sorted.join(", ");
  const json = JSON.stringify(sorted);
  return JSON.stringify(readList(joined)) === json ? joined : json;
}
