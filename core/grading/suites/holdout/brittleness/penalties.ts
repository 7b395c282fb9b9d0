import { isIP } from "node:net";
import { parse } from "tldts";
import type { Condition, Literal } from "./condition.ts";
import { DISTANCES } from "./rewards.ts";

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
