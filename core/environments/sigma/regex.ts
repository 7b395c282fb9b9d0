// Sigma's regular expressions are a part of PCRE. DuckDB runs RE2, which never backtracks.
import { messageOf } from "../../base/errors.ts";
import { quote } from "../../base/values.ts";
import { RuleError } from "./rule-error.ts";
import type { Position } from "./tree.ts";

const MAX_REGEX_LENGTH = 10_000;

/** Quoted text, an escape, a class, a special group's opening, a quantifier, or one character. */
const TOKEN =
  /\\Q.*?(?:\\E|$)|\\[xpP]\{\^?\w+\}|\\u[\da-fA-F]{4}|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]?|\(\?(?:<?[=!]|P?<\w+>|[a-zA-Z-]*[:)]|P?.)|(?:[*+?]|\{\d+(?:,\d*)?\})\+?|./gs;

const UNSUPPORTED: [RegExp, string][] = [
  [/^\(\?[=!]/, "a lookahead"],
  [/^\(\?<[=!]/, "a lookbehind"],
  [/^(\\[1-9gk]|\(\?P=)/, "a backreference"],
  [/^\(\?>/, "an atomic group"],
  [/^\(\?\(/, "a conditional group"],
  [/^\(\?(R|\d|&|P>)/, "recursion"],
  [/^([*+?]|\{.*\})\+$/, "a possessive quantifier"],
  [/^\{(\d*,)?(?!1000\b)[1-9]\d{3}/, "a count over 1,000"],
  [/^\(\?[imsU-]*[^imsU\W][a-zA-Z-]*[:)]$/, "a flag other than i, m, s and U"],
  [/^\\[ceGhHKNRVX]$/, "an escape"],
];

export function toRe2(source: string, position?: Position): string {
  if (source.length > MAX_REGEX_LENGTH) {
    throw new RuleError(`a regular expression is over ${MAX_REGEX_LENGTH} characters.`);
  }
  const tokens = source.match(TOKEN) ?? [];
  for (const token of tokens) {
    const [, feature] = UNSUPPORTED.find(([pattern]) => pattern.test(token)) ?? [];
    if (feature) throw new RuleError(`${feature}, ${quote(token)}, is not supported by RE2.`);
  }
  requireWellFormed(source, tokens);
  const rewritten = tokens.map(inRe2).join("");
  if (position === "startswith") return `\\A(?:${rewritten})`;
  return position === "endswith" ? `(?:${rewritten})\\z` : rewritten;
}

function inRe2(token: string): string {
  if (token === "\\Z") return "(?:\\n?\\z)";
  if (/^\(\?P?<\w/.test(token)) return "(?:";
  if (token.startsWith("\\Q")) return token;
  return token.replace(/\\u([\da-fA-F]{4})|\\.|\0/gs, (escape, code?: string) => {
    if (code !== undefined) return `\\x{${code}}`;
    return escape.endsWith("\0") ? "\\x00" : escape;
  });
}

/** DuckDB would say nothing of a broken expression on a field that the evidence lacks. */
function requireWellFormed(source: string, tokens: string[]): void {
  const skeleton = tokens.map((token) => {
    if (token.startsWith("(?")) return token.endsWith(")") ? "" : "(";
    return /^(\\.|\[.*\]$)/s.test(token) ? "x" : token;
  });
  try {
    RegExp(skeleton.join(""));
  } catch (error) {
    const cause = messageOf(error).split(": ").at(-1) ?? "";
    throw new RuleError(`${quote(source)} is not a regular expression: ${cause.toLowerCase()}.`);
  }
}
