// From the loosest to the tightest: or, and, not, `x of`, brackets.
import { quote, truncate } from "../../base/values.ts";
import { allowance, RuleError } from "./rule-error.ts";
import { joined, type Expression } from "./tree.ts";

const MAX_DEPTH = 64;
const MAX_WORDS = 2000;
const MAX_MENTIONS = 10_000;

type Searches = ReadonlyMap<string, Expression>;

/** A list of conditions matches what any of them does. */
export function parseCondition(given: unknown, searches: Searches): Expression {
  const texts: unknown[] = Array.isArray(given) ? given : [given];
  if (texts.length === 0 || !texts.every((text) => typeof text === "string")) {
    throw new RuleError("is missing from `detection`, or is not text.");
  }
  const spendWords = allowance(MAX_WORDS, `has over ${MAX_WORDS} words.`);
  const spendMentions = allowance(MAX_MENTIONS, `names searches over ${MAX_MENTIONS} times.`);
  const conditions = texts.map((text) => {
    const words = wordsOf(text);
    spendWords(words.length);
    return parseWords(words, searches, spendMentions);
  });
  return joined("or", conditions);
}

function wordsOf(text: string): string[] {
  const pipe = text.indexOf("|");
  if (pipe < 0) return text.match(/[()]|[^\s()]+/g) ?? [];
  throw new RuleError(`aggregations such as ${quote(text.slice(pipe))} are not supported.`);
}

function parseWords(
  words: string[],
  searches: Searches,
  spendMentions: (count: number) => void,
): Expression {
  let position = 0;

  function accept(keyword: string): boolean {
    const isNext = words[position]?.toLowerCase() === keyword;
    if (isNext) position++;
    return isNext;
  }

  function unexpected(wanted: string): RuleError {
    const found = words[position];
    return new RuleError(`expected ${wanted}, but found ${found ? quote(found) : "the end"}.`);
  }

  function name(): string {
    const word = words[position];
    if (word === undefined || /^([()]|and|or)$/i.test(word)) throw unexpected("a search's name");
    position++;
    return word;
  }

  function chain(kind: "and" | "or", operand: () => Expression): Expression {
    const operands = [operand()];
    while (accept(kind)) operands.push(operand());
    return joined(kind, operands);
  }

  function expression(depth: number): Expression {
    return chain("or", () => chain("and", () => term(depth)));
  }

  function term(depth: number): Expression {
    if (depth > MAX_DEPTH) throw new RuleError(`is nested over ${MAX_DEPTH} deep.`);
    if (accept("not")) return { kind: "not", operand: term(depth + 1) };
    if (accept("(")) {
      const inner = expression(depth + 1);
      if (!accept(")")) throw unexpected('")"');
      return inner;
    }
    const word = name();
    if (!accept("of")) return searches.get(word) ?? refuseUnknown(word, searches);
    const chosen = searchesLike(name(), searches);
    spendMentions(chosen.length);
    return joined(joinerOf(word), chosen);
  }

  const whole = expression(0);
  if (position < words.length) throw unexpected('"and" or "or"');
  return whole;
}

function joinerOf(quantifier: string): "and" | "or" {
  if (/^all$/i.test(quantifier)) return "and";
  if (/^(1|any)$/i.test(quantifier)) return "or";
  throw new RuleError(`${quote(`${quantifier} of`)} is not supported. Use "1 of" or "all of".`);
}

/** A name that starts with `_` is left out, unless the pattern starts so too. */
function searchesLike(pattern: string, searches: Searches): Expression[] {
  const parts = (pattern.toLowerCase() === "them" ? "*" : pattern).split(/\*+/);
  const chosen = [...searches]
    .filter(([name]) => fits(name, parts) && (pattern.startsWith("_") || !name.startsWith("_")))
    .map(([, search]) => search);
  return chosen.length > 0 ? chosen : refuseUnknown(pattern, searches);
}

/** `parts` lie between a pattern's stars. A regular expression could backtrack without end. */
function fits(name: string, [first = "", ...parts]: string[]): boolean {
  const last = parts.pop();
  if (last === undefined) return name === first;
  let end = first.length;
  for (const part of parts) {
    const start = name.indexOf(part, end);
    if (start < 0) return false;
    end = start + part.length;
  }
  return name.startsWith(first) && name.slice(end).endsWith(last);
}

function refuseUnknown(name: string, searches: Searches): never {
  const known = truncate([...searches.keys()].join(", "), 300) || "none";
  throw new RuleError(`${quote(name)} names no search. The rule has: ${known}.`);
}
