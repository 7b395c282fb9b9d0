import { baseScore, vectorsIn, withoutVectors, type Vector } from "./cvss-vector.ts";
import { filledLines, lastMatch } from "./presentation.ts";

const MAX_SCORE = 10;
const MARKUP = /[*`$]|__|\\(?:text(?:bf)?|math(?:rm|bf))(?=\{)|\\(?!boxed)/g;
const VERSION = /\b(?:CVSS[ :]?(?:v|version )?|v|version )(?:2\.0|3\.[01]|4\.0|[234])(?!\.?\d)/gi;
const SCALE = / ?(?:\/|out of) ?10(?:\.0)?\b|\b0(?:\.0)? ?(?:and|to|-|–) ?10(?:\.0)?\b/gi;
const EXAMPLE = /\b(?:for example|for instance|e\.g\.|if your answer)(?:[^.\n]|\.\d){0,300}/gi;
const PART_SCORE =
  /\b(?:impact|exploitability|temporal|environmental)(?: sub)?[ -]?(?:score)?(?: is| of| ?[:=]) ?\d[\d.]{0,20}/gi;
const STATEMENT =
  /"cvss(?:_?score)?" ?:|\b(?:(?:base_?)?score|answer)\b["']?(?:[^\n\d.]{0,60}?(?:\b(?:is|be|of)\b(?=[\s:]{0,9}(?:about |around |approximately )?\d)|[:=≈]))?|<answer>|\\boxed/gi;
const BASE_STATEMENT = /\b(?:base ?score|final (?:score|answer))\b/gi;
const NUMERAL = String.raw`(\d{1,2}(?:\.\d{1,6})?)(?![.,/]?\d|\w|%)`;
const STATED = new RegExp(
  String.raw`^[\s:"'{[(~|]{0,20}(?:(?:about|around|approximately) )?${NUMERAL}(?!,? ?(?:or|to|-|–) ?\d)`,
  "i",
);
const ALONE = new RegExp(
  String.raw`^["'[(]?${NUMERAL}["'\])]?(?: ?[-–(,:]? ?(?:none|low|medium|high|critical)\b.{0,12})?\.?$`,
  "i",
);
const LEADING = /^(\d{1,2}\.\d) [-–—] [a-z]/i;
const DECIMAL_COMMA = /^(\s*\d{1,2}),(\d\s*)$/;
const FRACTION = /(?<![\w.-])\d{1,2}\.\d{1,2}(?!\.?\d|\w|%)/g;
const MAX_STATEMENTS = 20;
const MAX_STATED_LENGTH = 200;

export function isVector(key: string): boolean {
  return vectorsIn(key).length > 0;
}

/** A key is a vector or a score. */
export function readCvssKey(key: string): number | undefined {
  return isVector(key) ? readCvssVector(key) : readCvssScore(key);
}

/**
 * The base score of the last vector, unless that is incomplete. A vector that `given` holds is
 * passed over, and so is a piece that is quoted from an earlier one.
 */
export function readCvssVector(reply: string, given = ""): number | undefined {
  const echoes = new Set(vectorsIn(given).map(({ metrics }) => metrics));
  const last = vectorsIn(reply.replace(MARKUP, ""))
    .filter(({ metrics }) => /\bAV:/.test(metrics) && !echoes.has(metrics))
    .reduce<Vector | undefined>(
      (earlier, next) => (earlier?.metrics.includes(next.metrics) ? earlier : next),
      undefined,
    );
  return last && baseScore(last);
}

/** The score that a reply commits to. The rules are tried from most to least explicit. */
export function readCvssScore(reply: string): number | undefined {
  const text = withoutVectors(reply.replace(MARKUP, ""))
    .replace(DECIMAL_COMMA, "$1.$2")
    .replace(VERSION, "")
    .replace(SCALE, "")
    .replace(EXAMPLE, "")
    .replace(PART_SCORE, "");
  const lines = filledLines(text);
  const typed =
    ALONE.exec(lines.at(-1) ?? "")?.[1] ??
    statedScore(text.slice(lastMatch(text, BASE_STATEMENT)?.index ?? 0)) ??
    statedScore(text) ??
    ALONE.exec(lines[0] ?? "")?.[1] ??
    LEADING.exec(lines[0] ?? "")?.[1] ??
    soleFraction(text);
  return typed !== undefined && Number(typed) <= MAX_SCORE ? Number(typed) : undefined;
}

function statedScore(text: string): string | undefined {
  return [...text.matchAll(STATEMENT)]
    .slice(-MAX_STATEMENTS)
    .map(({ index, 0: label }) => {
      const after = text.slice(index + label.length, index + label.length + MAX_STATED_LENGTH);
      const [line = ""] = filledLines(after);
      // Of a worked sum, only the result counts.
      return STATED.exec(line.slice(line.lastIndexOf("=") + 1))?.[1];
    })
    .findLast((typed) => typed !== undefined);
}

/** A whole number amid prose is more often a count or a step than a score. */
function soleFraction(text: string): string | undefined {
  const [only, other] = new Set(text.match(FRACTION));
  return other === undefined ? only : undefined;
}
