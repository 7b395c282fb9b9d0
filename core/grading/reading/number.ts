import { type Decimal, parseDecimal } from "./decimal.ts";
import {
  FOREIGN_NEGATION,
  FOREIGN_STATEMENT,
  joiningWords,
  plainForms,
  UNSPACED,
  WORD_START,
} from "./languages.ts";
import { AFTERTHOUGHT, filledLines, lastMatch, withBoxesJoined } from "./presentation.ts";
import { scaleOf } from "./scale-words.ts";

/** How far from a numeral the words that change its meaning are looked for. */
const CONTEXT = 40;
const SPACED = String.raw`(?:[^\P{L}${UNSPACED}]|\p{N})`;
// Takes in more than numbers, so that `1.2.3`, `5-6` and `3/4` are seen whole and not in pieces.
const NUMERAL = new RegExp(
  String.raw`(?=[-−–+$€£¥.\d])(?<!${SPACED}[-−:]?|[_.]|out of |(?:\p{L}|\p{L}\})\^\{?[-−]?)[-−–+]?[$€£¥]?\.?\d+(?:[-–.,:/_'’]\d+|[ \u00a0\u2009\u202f]\d{3}(?!\d))*(?:e[-−+]?\d+| ?(?:[x×*·]|\\times|\\cdot) ?10\^\{?[-−+]?\d+\}?)?`,
  "giu",
);
const GROUPED = /^[-+]?[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|(?:[,_'’\s]\d{3})+)(?![\d,])/;
const STATEMENT = new RegExp(
  String.raw`\banswer\*{0,2}(?: is\b| ?[:=])|<answer>|\\boxed\b|${FOREIGN_STATEMENT}`,
  "giu",
);
const RANGE = "to|bis|à|до|到|至|から|[-–—~〜]";
const DURATION =
  /^ ?(?:days?|hours?|hrs?|minutes?|mins?|[dhm]),? ?(?:and )?\d+ ?(?:hours?|hrs?|min|sec|[hms]\b|$)/;
const LIST = /^[ *]{0,4}\d{1,20}(?:(?:[,;] | and )\d{1,20})+[.*]{0,3}$/;
const ASIDE = /\([^()]{0,200}\)/g;
const DENIAL = new RegExp(
  String.raw`(?:${WORD_START}(?:not|never|rather than|instead of)|n['’]t(?: be)?|${FOREIGN_NEGATION})[ *]{0,3}$`,
  "iu",
);
const REJECTION =
  /^\** (?:is (?:wrong|incorrect|not (?:correct|right|the answer))|ist falsch|est faux|es incorrecto)\b/i;

const OPERATOR = String.raw`(?:[-−+x×*·÷/⁄]|\*\*|\\(?:times|cdot|div|over|choose)|times|plus|minus|divided by)`;
/** What makes the numeral that follows a part of an expression, or only a bound. */
const BINDS_NEXT = new RegExp(
  `(?:${[
    String.raw`[\d}] ?(?!\*\* )${OPERATOR} ?|\) ?[+×*·÷/] ?|\^[{(]?|[±√∛⁄] ?[({]?|\\pm ?|分[之の]`,
    String.raw`\\(?:[dtc]?frac|sqrt|binom)(?:\[\d\])? ?\{?|\}\{|\b(?:sqrt|log\d{0,2}|ln|exp|sin|cos|tan) ?[({]?`,
    String.raw`\b(?:root|power|half|third|quarter) of |\b(?:minus|negative) `,
    String.raw`(?:[<≤≥≠]|[<>!]=|(?<![-=\w])>|\\[lgn]eq?) ?|\b(?:(?:more|less|fewer|greater) than|at (?:least|most))[ *]{1,3}`,
    String.raw`(?:^\W{0,3}|\b(?:is|was|are|were|just|well) )(?:over|under|above|below|up to)[ *]{1,3}`,
    "(?:mehr als|weniger als|plus de|moins de|más de|menos de|mais de|più di|более|менее) |超[过過]|至少|不到",
  ].join("|")})$`,
  "iu",
);
/** The same, after it. */
const BINDS_LAST = new RegExp(
  `^(?:${[
    String.raw` ?(?!\*\* |\*\*\(| - \()${OPERATOR} ?[\d(\\√π]|\}? ?\^(?!\{?\\circ)|\+| ?\p{No}| \d+[/⁄]\d|\}\{`,
    String.raw` ?(?:[√π]|pi\b|sqrt|\\(?:[dtc]?frac|sqrt|pi)\b)|分[之の]|[多余]|\p{L}?以[上下]|ではな|ではありま`,
    String.raw`[ -](?:squared|cubed|factorial|to the (?:power|\d)|and (?:a|one|two|three)[ -](?:half|third|quarter)|thirds|fifths|tenths|or (?:more|less|fewer|(?:one|two|three|four|five|six|seven|eight|nine|ten)\b))`,
  ].join("|")})`,
  "iu",
);

/**
 * The number that a reply gives: in the line after its last `Answer:`, else alone on its last or
 * first line, else its last one. A range, a pair of alternatives or an expression is no answer.
 */
export function readNumber(typed: string): Decimal | undefined {
  const plain = parseDecimal(typed);
  if (plain) return plain;
  const reply = withBoxesJoined(plainNumerals(typed));
  const statement = lastMatch(reply, STATEMENT);
  if (statement) {
    const [line = "", next = ""] = filledLines(reply.slice(statement.index + statement[0].length));
    if (isTakenBack(`${line}\n${next}`)) return undefined;
    const result = line.split(/(?<![<>!])=/).at(-1) ?? "";
    if (LIST.test(result)) return undefined;
    if (/\d/.test(result) || statement[0].endsWith(":")) return numberAt(result, 0);
  }
  const lines = filledLines(reply);
  const alone = [lines.at(-1), lines[0]].find((line) => line !== undefined && isBare(line));
  return numberAt(alone ?? reply, -1);
}

/** `2. Wait, actually 3.` Words of afterthought alone may only lead to the same number again. */
function isTakenBack(stated: string): boolean {
  const turn = stated.search(AFTERTHOUGHT);
  if (turn < 0) return false;
  const given = new Set(stated.slice(0, turn).match(NUMERAL));
  const later = stated.slice(turn, turn + CONTEXT).match(NUMERAL) ?? [];
  return given.size > 0 && later.some((numeral) => !given.has(numeral));
}

/** A key holds one number, with a unit or not. */
export function readSoleNumber(text: string): Decimal | undefined {
  return plainNumerals(text).match(NUMERAL)?.length === 1 ? readNumber(text) : undefined;
}

/** The digits of every script, raised digits and LaTeX's separators, as they are typed in ASCII. */
function plainNumerals(text: string): string {
  return plainForms(text)
    .replace(/[^\P{Nd}0-9]/gu, asciiDigit)
    .replace(/⁻?[⁰¹²³⁴-⁹]+/g, (raised) => `^${raised.normalize("NFKC")}`)
    .replace(/\{,\}|(?<=\d)(?:,?\\[,;! ]|٬)(?=\d{3}(?!\d))/g, ",")
    .replace(/٫/g, ".");
}

/** Unicode keeps each script's digits in one run, from zero to nine. */
function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let zero = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero -= 1;
  return String((code - zero) % 10);
}

function isBare(line: string): boolean {
  return /^[\s*`$€£¥+−-]{0,8}\.?\d[\d.,]*[*`$%]{0,4}$/.test(line);
}

function numberAt(whole: string, position: 0 | -1): Decimal | undefined {
  const withoutAsides = whole.replace(ASIDE, withoutAside);
  const text = /\d/.test(withoutAsides) ? withoutAsides : whole;
  const all = [...text.matchAll(NUMERAL)];
  // In `7, not 5` the answer is the number before the last.
  const numerals = position === -1 && isDenied(all.at(-1)) ? all.slice(0, -1) : all;
  const numeral = numerals.at(position);
  const [left, right] = position === 0 ? numerals : numerals.slice(-2);
  if (!numeral || isDenied(numeral) || (left && right && belongTogether(left, right))) {
    return undefined;
  }
  return scaledValue(numeral);
}

/** `2 (million)` and `2 (or 3)` are no asides. `2 (in millions)` may be just what was asked for. */
function withoutAside(aside: string, at: number, text: string): string {
  if (!/\d\** ?$/.test(text.slice(Math.max(0, at - 4), at))) return "()";
  const words = aside.slice(1, -1);
  const isScale = words.length > 1 && scaleOf(words, false).length === words.length;
  return isScale || /^or (?:maybe )?\d+$/.test(words) ? words : "()";
}

function before({ input, index }: RegExpExecArray): string {
  return input.slice(Math.max(0, index - CONTEXT), index);
}

function after({ input, index, 0: typed }: RegExpExecArray): string {
  return input.slice(index + typed.length, index + typed.length + CONTEXT);
}

function isDenied(numeral: RegExpExecArray | undefined): boolean {
  return numeral !== undefined && (DENIAL.test(before(numeral)) || REJECTION.test(after(numeral)));
}

let alternative: RegExp | undefined;

/** Whether they are a range or alternatives, or the parts of one number such as `3万5千`. */
function belongTogether(left: RegExpExecArray, right: RegExpExecArray): boolean {
  const between = left.input.slice(left.index + left[0].length, right.index);
  if (between.length > CONTEXT) return false;
  if (DURATION.test(between + right[0] + after(right))) return true;
  // Dutch for "or", but far more often the English of `2 of 5`.
  if (between === " of ") return false;
  const scale = scaleOf(between, false);
  const joint = between.slice(scale.length);
  if (/^(?: and)? ?$/.test(joint) && (scale.length > 0 || joint === "")) return true;
  if (/^ \p{L}{1,3} $/u.test(joint) && /(?:between|zwischen|entre|tra|между) $/i.test(before(left)))
    return true;
  alternative ??= new RegExp(
    String.raw`^[^\s,.]{0,10},?(?: |(?=[${UNSPACED}~]))(?:${RANGE}|${joiningWords("disjunction")}|或者)(?: (?:maybe |perhaps |possibly )?|(?<=[${UNSPACED}~]))\*{0,2}$`,
    "u",
  );
  return alternative.test(joint);
}

function scaledValue(numeral: RegExpExecArray): Decimal | undefined {
  const [typed] = numeral;
  const following = after(numeral);
  const scale = scaleOf(following, /[$€£¥]/.test(typed) && !following.includes("$"));
  const isBound =
    BINDS_NEXT.test(before(numeral)) || BINDS_LAST.test(following.slice(scale.length));
  // `5.000 Konten` are five thousand, and `5.000 seconds` are five.
  const mayBeGrouped = /^[1-9]\d{0,2}\.000$/.test(typed) && /^\*{0,2} \p{L}{3}/u.test(following);
  const value = isBound || mayBeGrouped || Number.isNaN(scale.power) ? undefined : valueOf(typed);
  return value?.digits ? { ...value, exponent: value.exponent + scale.power } : value;
}

function valueOf(numeral: string): Decimal | undefined {
  return parseDecimal(
    numeral
      .replace(/[−–]/g, "-")
      .replace(/[$€£¥{}]/g, "")
      .replace(/ ?(?:[x×*·]|\\times|\\cdot) ?10\^/i, "e")
      .replace(GROUPED, (grouped) => grouped.replace(/[^\d-]/g, "")),
  );
}
