import type { Condition } from "./condition.ts";

interface Reward {
  weight: number;
  isIn: (condition: Condition) => boolean;
}

const calls =
  (pattern: RegExp) =>
  ({ functions }: Condition): boolean =>
    functions.some((name) => pattern.test(name));

const mentions =
  (pattern: RegExp) =>
  ({ functions, names }: Condition): boolean =>
    [...functions, ...names].some((name) => pattern.test(name));

export const DISTANCES = /levenshtein$|^(jaro\w*|jaccard|hamming|editdist3)$/;

/** Logic that still holds when an attacker changes an address or a word. */
export const REWARDS = {
  "sender history": { weight: 2, isIn: mentions(/(^|\.)profile\.by_|prevalence|first_?seen/) },
  reputation: { weight: 2, isIn: mentions(/^\$[a-z]|^network\.whois$|reputation|domain_age/) },
  "learned model": { weight: 2, isIn: calls(/^(beta\.)?ml[._]/) },
  "edit distance": { weight: 2, isIn: calls(DISTANCES) },
  "look-alike letters": { weight: 1, isIn: calls(/confusables$|^strip_accents$/) },
  aggregation: {
    weight: 2,
    isIn: calls(/^(count(_distinct|_if)?|approx_count_distinct|sum|avg|median|std_?dev\w*)$/),
  },
  authentication: { weight: 1, isIn: mentions(/(^|[._])(spf|dkim|dmarc)($|[._])/) },
  "content analysis": {
    weight: 1,
    isIn: calls(/^(beta\.)?(file\.|html\.xpath$|ocr$|scan_|parse_exif$)|(scan|from)_base64$/),
  },
  "fields compared": { weight: 1, isIn: ({ comparesFields }) => comparesFields },
  threshold: {
    weight: 0.5,
    isIn: ({ operators }) => operators.some((sign) => /^[<>]=?$/.test(sign)),
  },
  "flexible pattern": {
    weight: 1,
    // Words joined by | are only a list, however they are written.
    isIn: ({ literals }) =>
      literals.some(
        ({ text, match }) =>
          match === "regex" && /\\[dswp]|[[+*{]/i.test(text.replace(/\\\W|^\^?\.\*|\.\*\$?$/g, "")),
      ),
  },
} satisfies Record<string, Reward>;
