import { isIP } from "node:net";
import { parse } from "tldts";
import type { Condition, Literal } from "./condition.ts";

/** The weights of values that an attacker can change at little cost. */
export const PENALTIES = {
  "exact hash": 3,
  "exact mail address": 2,
  "exact IP address": 2,
  "exact URL": 2,
  "exact domain": 2,
  "exact subject, name or id": 2,
  "fixed phrase": 0.5,
};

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

const DISTANCES = /levenshtein$|^(jaro\w*|jaccard|hamming|editdist3)$/;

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

export interface Indicator {
  pattern: keyof typeof PENALTIES;
  value: string;
}

const CHOSEN_BY_SENDER =
  /(^|\.)(id|subject|(file|display|sender)_?name|message_id|attachments\.name)$/;
/** `run.sh` and `iam.amazonaws.com` look like domains, but here name a file and a log's source. */
const HOLDS_NO_DOMAIN =
  /(file_?name|image|path|extension|(process|file|attachments)\.name|executable|event_?source|provider|dataset|action)$/;
/** Private and loopback addresses describe the network, and no attacker. */
const LOCAL_ADDRESS =
  /^(0\.|10\.|127\.|169\.254\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.|::1?$|f[cde])/;

export function indicatorsIn({ isNegated, names, functions, literals }: Condition): Indicator[] {
  // A name that a rule measures distance from is what it protects.
  if (isNegated || functions.some((name) => DISTANCES.test(name))) return [];
  const mayBeDomain = !names.some((name) => HOLDS_NO_DOMAIN.test(name));
  const isChosen = names.some((name) => CHOSEN_BY_SENDER.test(name) && !/\.id$/.test(name));
  return literals.flatMap((literal): Indicator[] => {
    const found = wordsOf(literal).flatMap((value) => {
      const pattern = patternOf(value, mayBeDomain);
      return pattern ? [{ pattern, value }] : [];
    });
    const value = literal.text.toLowerCase().trim();
    if (found.length > 0 || value === "" || literal.match === "regex") return found;
    if (isChosen && literal.match === "whole") {
      return [{ pattern: "exact subject, name or id", value }];
    }
    return /\S\s+\S/.test(value) ? [{ pattern: "fixed phrase", value }] : [];
  });
}

/** The runs of fixed text, so that `%@evil.com` and `a\.com|b\.com` give up their domains. */
function wordsOf({ text, match }: Literal): string[] {
  const fixed =
    match === "regex"
      ? text.replace(
          /\\([./@:-])|\\.|\[[^\]]{0,200}\]|\.[*+?{]/g,
          (_, kept?: string) => kept ?? " ",
        )
      : text;
  return (fixed.toLowerCase().match(/[\p{L}\p{N}_.@:/+-]+/gu) ?? []).map((word) =>
    word.replace(/^(?!::)[.@:/]+/, "").replace(/(?<![./])[./]{1,3}$/, ""),
  );
}

function patternOf(word: string, mayBeDomain: boolean): Indicator["pattern"] | undefined {
  if (/^([\da-f]{32}|[\da-f]{40}|[\da-f]{64}|[\da-f]{128})$/.test(word)) return "exact hash";
  const [host = "", ...path] = word.replace(/^[a-z]+:\/\//, "").split("/");
  const address = host.replace(/^([\d.]+):\d+$/, "$1");
  if (isIP(address)) return LOCAL_ADDRESS.test(address) ? undefined : "exact IP address";
  const { domain, isIcann, publicSuffix } = parse(host);
  const isDomain =
    domain !== null && (isIcann === true || /^(example|test)$/.test(publicSuffix ?? ""));
  if (!isDomain) return undefined;
  if (host.includes("@")) return "exact mail address";
  if (path.length > 0) return "exact URL";
  return mayBeDomain ? "exact domain" : undefined;
}
