// Only words are compared, never meanings: to merge two answers that differ would invent agreement.
import { isObject } from "../../base/data.ts";
import { compareBytewise } from "../../base/system.ts";

const FILLERS = new Set(
  "a an the this that it its is are was were be been being has have had of by with via using and".split(
    " ",
  ),
);
/** Words whose presence changes the claim: negations, hedges, and anything with a digit. */
const DECISIVE =
  /^(?:no|not|non|never|none|neither|nor|without|cannot|or|unlikely|false)$|n['’]t$|\d/;
/** Around these, order is meaning. */
const DIRECTED = /^(?:to|from|into|before|after|then|than|over|not)$/;
const WORD = /-?[\p{L}\p{N}]+(?:[.:/\\'’_@][\p{L}\p{N}]+)*[+#]*/gu;
/** The share of the longer answer's words that the shorter must have. */
const OVERLAP = 2 / 3;

type Gist = { exact: string } | { words: ReadonlySet<string> };

/** Maps each answer to the first of those that say the same. */
export function representatives(answers: readonly string[]): Map<string, string> {
  const leaders: { answer: string; gist: Gist }[] = [];
  return new Map(
    answers.map((answer) => {
      const gist = gistOf(answer);
      const leader = leaders.find((one) => saysTheSame(one.gist, gist));
      if (!leader) leaders.push({ answer, gist });
      return [answer, leader?.answer ?? answer];
    }),
  );
}

function gistOf(answer: string): Gist {
  const json = canonicalJson(answer);
  if (json !== undefined) return { exact: json };
  const all = (answer.replace(/(?<=\p{L})-(?=\p{L})/gu, " ").match(WORD) ?? []) as string[];
  // A closing "a" is a name, as in "vitamin a".
  const words = all.filter((word, at) => at === all.length - 1 || !FILLERS.has(word.toLowerCase()));
  if (!words.some((word) => /\p{L}{3}/u.test(word))) return { exact: answer };
  const stems = words.map(stem);
  return words.some((word) => DIRECTED.test(word))
    ? { exact: stems.join(" ") }
    : { words: new Set(stems) };
}

function stem(word: string): string {
  return DECISIVE.test(word) ? word : word.replace(/(?<=^\p{L}{3,})(?:ing|ed|es|e|(?<!s)s)$/u, "");
}

/** One may add a few words to the other, but none may be swapped: "benign" for "malicious". */
function saysTheSame(left: Gist, right: Gist): boolean {
  if ("exact" in left || "exact" in right)
    return "exact" in left && "exact" in right && left.exact === right.exact;
  const [fewer, more] =
    left.words.size <= right.words.size ? [left.words, right.words] : [right.words, left.words];
  return (
    fewer.size >= OVERLAP * more.size &&
    [...fewer].every((word) => more.has(word)) &&
    [...more].every((word) => fewer.has(word) || !DECISIVE.test(word))
  );
}

function canonicalJson(answer: string): string | undefined {
  // Longer integers would lose digits, and different ids become one.
  if (!/^[[{]/.test(answer) || /\d{16}/.test(answer)) return undefined;
  try {
    return JSON.stringify(JSON.parse(answer), (_, value: unknown) =>
      isObject(value)
        ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareBytewise(a, b)))
        : value,
    );
  } catch {
    return undefined;
  }
}
