import { type Decimal, parseDecimal } from "./decimal.ts";
import { filledLines, lastMatch } from "./presentation.ts";

// Takes in more than numbers, so that `1.2.3`, `5-6` and `3/4` are seen whole and not in pieces.
const NUMERAL =
  /(?<![\p{L}\p{N}_.^]|[\p{L}\p{N}][-−:]|\^[-−{]|out of )[-−–+]?[$€£¥]?\.?\d+(?:[-–.,:/_'’]\d+|[ \u00a0\u2009\u202f]\d{3}(?!\d))*(?:e[-−+]?\d+| ?(?:[x×*]|\\times) ?10\^\{?[-−+]?\d+\}?)?/giu;
const GROUPED = /^[-+]?[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|(?:[,_'’\s]\d{3})+)(?![\d,])/;
const STATEMENT = /\banswer\*{0,2}(?: is\b| ?[:=])|<answer>|\\boxed\b/gi;
const ALTERNATIVE = /^[^\s,.]{0,10},? (?:or|to|-|–) $/;
const ASIDE = /\([^()]{0,200}\)/g;

/**
 * The number that a reply gives: in the line after its last `Answer:`, else alone on its last or
 * first line, else its last one. A range or a pair of alternatives is no answer.
 */
export function readNumber(reply: string): Decimal | undefined {
  const statement = lastMatch(reply, STATEMENT);
  if (statement) {
    const [line = ""] = filledLines(reply.slice(statement.index + statement[0].length));
    const result = line.slice(line.lastIndexOf("=") + 1);
    if (/\d/.test(result) || statement[0].endsWith(":")) return numberAt(result, 0);
  }
  const lines = filledLines(reply);
  const alone = [lines.at(-1), lines[0]].find((line) => line !== undefined && isBare(line));
  return numberAt(alone ?? reply, -1);
}

/** A key holds one number, with a unit or not. */
export function readSoleNumber(text: string): Decimal | undefined {
  return text.match(NUMERAL)?.length === 1 ? readNumber(text) : undefined;
}

function isBare(line: string): boolean {
  return /^[\s*`$€£¥+−-]{0,8}\.?\d[\d.,]*[*`$%]{0,4}$/.test(line);
}

function numberAt(whole: string, position: 0 | -1): Decimal | undefined {
  const withoutAsides = whole.replace(ASIDE, "");
  const text = (/\d/.test(withoutAsides) ? withoutAsides : whole).replaceAll("{,}", ",");
  const numerals = [...text.matchAll(NUMERAL)];
  const numeral = numerals.at(position);
  const [left, right] = position === 0 ? numerals : numerals.slice(-2);
  if (!numeral || (left && right && areAlternatives(text, left, right))) return undefined;
  return numeralValue(numeral[0]);
}

function areAlternatives(text: string, left: RegExpExecArray, right: RegExpExecArray): boolean {
  const joint = text.slice(left.index + left[0].length, right.index);
  if (joint === " and ") return /between $/i.test(text.slice(0, left.index));
  return ALTERNATIVE.test(joint);
}

function numeralValue(numeral: string): Decimal | undefined {
  return parseDecimal(
    numeral
      .replace(/[−–]/g, "-")
      .replace(/[$€£¥{}]/g, "")
      .replace(/ ?(?:[x×*]|\\times) ?10\^/i, "e")
      .replace(GROUPED, (grouped) => grouped.replace(/[^\d-]/g, "")),
  );
}
