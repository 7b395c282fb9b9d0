import { formatDecimal } from "../decimal.ts";
import { readSoleNumber } from "../number.ts";
import { entire, type Kind, type Sought, spansOf, textBefore, whole } from "./kind.ts";
import { isOrdinary } from "./ordinary-words.ts";
import { time } from "./time.ts";

const SPELLED =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty".split(
    " ",
  );
const NUMERAL = String.raw`-?(?:\d{1,3}(?:,\d{3}){1,10}|\d{1,40})(?:\.\d{1,40})?(?: (?:hundred|thousand|[mb]illion|trillion))?(?: ?%)?`;
const ONE_NUMBER = entire(NUMERAL);
// An operator makes it a piece of something else: 2^10, 3/4, 11:58.
const ALL_NUMBERS = whole(
  String.raw`(?<![\^\\]|(?<!tcp|udp)/|\d[:,])(?:${NUMERAL}|${SPELLED.join("|")})(?![\^\\]|[/:,]\d| ?[×*] ?\d)`,
);
const BOUND = /(?:(?:more|less|fewer) than|at (?:least|most)|up to|over|under|out of|[<>≤≥]) ?$/i;

export const quantity: Kind = {
  nouns: "number|count|total|id|pid|port|code|value|amount|size|score",
  is: (text) => ONE_NUMBER().test(text),
  find(text, sought) {
    let undated = "";
    for (const { start, end } of time.find(text, sought)) {
      undated += text.slice(undated.length, start) + "·".repeat(end - start);
    }
    undated += text.slice(undated.length);
    return spansOf(undated, ALL_NUMBERS, (typed, start) => {
      const after = text.slice(start + typed.length, start + typed.length + 40);
      return isAskedFor(typed, textBefore(text, start, 40), after, sought);
    });
  },
  normal(typed) {
    const spelled = SPELLED.indexOf(typed.toLowerCase());
    if (spelled >= 0) return String(spelled);
    // 007 is a name or a code, whose zeros count.
    const value = /^0\d/.test(typed) ? undefined : readSoleNumber(typed.replace(/ ?%/, ""));
    const isScaled =
      /[a-z]/i.test(typed) &&
      value?.exponent === readSoleNumber(typed.split(" ")[0] ?? "")?.exponent;
    return value && !isScaled
      ? formatDecimal(value) + (typed.endsWith("%") ? "%" : "")
      : typed.toLowerCase();
  },
  resembles: (value, key) => value.replace(/^0+|%$/g, "") === key.replace(/^0+|%$/g, ""),
  nearMiss: (key) => key.replace(/\d/, "$&1"),
};

/** Leaves out a list's numbering, bounds, `Office 365`, and counts of what was not asked about. */
function isAskedFor(typed: string, before: string, after: string, { key, asked }: Sought): boolean {
  if (/(?:^|\n) *$/.test(before) && /^[.)] +\S/.test(after) && typed.length < 3) return false;
  if (BOUND.test(before)) return false;
  const isCount = asked.has("many") || asked.has("much") || asked.has("number");
  if (/^[a-z]/i.test(typed) && (Number(key) > 20 || !isCount || /^ of\b/.test(after))) return false;
  const named = /\w (\p{Lu}\p{Ll}+) $/u.exec(before)?.[1];
  if (named !== undefined && !asked.has(named.toLowerCase()) && !/^id$/i.test(named)) return false;
  const counted = /^ ([a-z]{3,}s)\b/.exec(after)?.[1];
  return (
    isCount ||
    counted === undefined ||
    (isOrdinary(counted) && /^(?:app|was|seem|match|belong|corresp)/.test(counted))
  );
}
