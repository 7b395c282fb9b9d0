import { UNSPACED } from "./languages.ts";
import { isAscii } from "./normal-form.ts";

/** Runs are cut, since segmenting and composing take quadratic time. */
const WORD = new RegExp(
  String.raw`(?=\p{L})((?:(?=[\p{L}\p{M}])[${UNSPACED}]){1,200})|[\p{L}\p{Nd}](?:[a-z\d]|(?![${UNSPACED}])[\p{L}\p{M}\p{Nd}])*`,
  "gu",
);
/** What rouge-score takes for a gap between words, in a text that it can otherwise read. */
const ACCENTED = /(?![a-z])[\p{sc=Latin}\u0300-\u036fµ]/u;

let segmenter: Intl.Segmenter | undefined;

/** Lower-case words in any script. For ASCII they are those of Python's rouge-score, unstemmed. */
export function rougeTokens(text: string): string[] {
  const lower = text.toLowerCase();
  if (isAscii(lower)) return lower.match(/[a-z0-9]+/g) ?? [];
  return [...lower.matchAll(WORD)].flatMap(([word, unspaced]) => {
    const composed = /\p{M}{32}/u.test(word) ? word : word.normalize("NFKC").toLowerCase();
    if (unspaced === undefined || word.length === 1) return composed;
    segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
    return Array.from(segmenter.segment(composed), ({ segment }) => segment);
  });
}

/** Against an ASCII key, words break at accented letters as in rouge-score, so that its figures hold. */
export function comparableTokens(
  words: readonly string[],
  key: readonly string[],
): readonly string[] {
  if (isAscii(words.join("")) || !isAscii(key.join(""))) return words;
  return words.flatMap((word) => word.split(ACCENTED)).filter((word) => word !== "");
}

/** ROUGE-L F1 (Lin, 2004): the harmonic mean of the common subsequence's share of each text. */
export function rougeF1(reference: readonly string[], candidate: readonly string[]): number {
  const common = longestCommonSubsequence(reference, candidate);
  return common === 0 ? 0 : (2 * common) / (reference.length + candidate.length);
}

function longestCommonSubsequence(left: readonly string[], right: readonly string[]): number {
  const lengths = new Uint32Array(left.length + 1);
  const known = new Set(left);
  for (const token of right.filter((one) => known.has(one))) {
    let diagonal = 0;
    for (let at = 1; at <= left.length; at++) {
      const above = lengths[at] ?? 0;
      lengths[at] = left[at - 1] === token ? diagonal + 1 : Math.max(above, lengths[at - 1] ?? 0);
      diagonal = above;
    }
  }
  return lengths[left.length] ?? 0;
}
