import { LOCALES, UNSPACED } from "./languages.ts";

/** The words that follow a numeral to multiply it. */
export interface Scale {
  /** The power of ten. NaN if languages differ on it, or if it may as well be a unit. */
  readonly power: number;
  readonly length: number;
}

/** Those that Intl never writes. */
const OTHER_WORDS = {
  ...{ hundred: 2, hundert: 2, 百: 2, 백: 2, 千: 3, lakh: 5, crore: 7, quadrillion: 15 },
  ...{ mn: 6, mio: 6, bn: 9, tn: 12, dozen: NaN, dutzend: NaN, grand: NaN },
};
/** Each plural form that a language has falls on one of these. */
const MULTIPLES = [1, 1.5, 2, 5];
const WORD = new RegExp(
  String.raw`^(?:\\[, ]|[ \u00a0\u202f~*-]|\\(?:text|mathrm)\{){0,4}((?=\p{L})[${UNSPACED}]|[\p{L}\p{M}]{1,20})`,
  "u",
);
const LETTERS: Record<string, number> = { k: 3, m: 6, b: 9, t: 12 };

let powers: Map<string, number> | undefined;

/** The scale at the start of what follows a numeral: ` million`, ` mil millones`, `万` or `k`. */
export function scaleOf(after: string, isMoney: boolean): Scale {
  const scale = { power: 0, length: 0 };
  for (let found = WORD.exec(after); found; found = WORD.exec(after.slice(scale.length))) {
    const [typed, word = ""] = found;
    const rest = after.slice(scale.length + typed.length);
    const power = /^[kmbt]$/i.test(word)
      ? letterPower(typed, rest, isMoney)
      : wordPower(word.toLowerCase(), after.slice(scale.length + typed.length - word.length));
    if (power === undefined) break;
    scale.power += power;
    scale.length += typed.length;
  }
  return scale;
}

/** `5k` and `$5m` are scaled, `5 m` and `300 K` have a unit, and `5m users` or `512B` may be either. */
function letterPower(typed: string, rest: string, isMoney: boolean): number | undefined {
  if (isMoney || /^\p{Sc}/u.test(rest) || /^[kKM]$/.test(typed))
    return LETTERS[typed.slice(-1).toLowerCase()];
  const countsSomething = /^ \p{L}/u.test(rest) && !/ [mt]$/.test(typed);
  return countsSomething || /^[BT]$/.test(typed) ? NaN : undefined;
}

function wordPower(word: string, from: string): number | undefined {
  // A percentage point, and the metric prefix of kilogram, kilometre, kilowatt and kilobyte.
  if (/^(?:百分|千[克米瓦字])/.test(from)) return undefined;
  powers ??= wordsFromIntl();
  const unspaced = /^\p{sc=Thai}/u.test(word) && [...powers].find(([one]) => from.startsWith(one));
  return unspaced ? unspaced[1] : (powers.get(word) ?? powers.get(word.replace(/s$/, "")));
}

function wordsFromIntl(): Map<string, number> {
  const english = compactWords(["en"], "long");
  // Short forms of one or two letters are mostly units too, as `mi` is.
  const short = [...compactWords(LOCALES, "short")].filter(
    ([word]) => !/^[\p{sc=Latin}\p{sc=Cyrillic}]{1,2}$/u.test(word),
  );
  const long = compactWords(LOCALES, "long");
  return new Map([...short, ...long, ...english, ...Object.entries(OTHER_WORDS)]);
}

function compactWords(locales: string[], compactDisplay: "long" | "short"): Map<string, number> {
  const words = new Map<string, number>();
  for (const locale of locales) {
    const format = new Intl.NumberFormat(locale, {
      notation: "compact",
      compactDisplay,
      numberingSystem: "latn",
    });
    for (const power of [3, 4, 5, 6, 7, 8, 9, 12]) {
      for (const multiple of MULTIPLES) {
        const typed = format.format(multiple * 10 ** power);
        const [, word] = /^\d(?:[.,]5)?\s?([\p{L}\p{M}]+)\.?$/u.exec(typed.toLowerCase()) ?? [];
        if (word) words.set(word, (words.get(word) ?? power) === power ? power : NaN);
      }
    }
  }
  return words;
}
