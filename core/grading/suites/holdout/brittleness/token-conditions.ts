import type { Condition, Literal } from "./condition.ts";
import { readTokens, type Dialect, type Token } from "./tokens.ts";

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));

const SEPARATORS = words(
  "and or , | ; select from where having qualify on when then else union intersect except",
);
const NEGATIONS = words("not ! != <> !~ !~~ !~~*");
const EQUALITIES = words("= == != <> =~ in");
const COMPARISONS = words(
  "= == != <> =~ !~ < <= > >= ~ ~~ ~~* !~~ !~~* : in like ilike rlike glob similar is",
);
const CONSTANTS = words("true false null");
const REGEX = /^(regex\.|regexp_|rlike$|similar$|~$)/;
const SEARCH = /contains|like|glob|(starts|ends)_?with|prefix|suffix|^(match|qstr|kql|~~\*?|:)$/;
/** Their strings are formats and paths, which no event is compared with. */
const SHAPING =
  /^(html\.xpath|json_\w+|str[fp]time|date_\w+|(regexp_)?replace|concat\w*|strings\.concat|grok|dissect)$/;

export function tokenConditions(rule: string, dialect: Dialect): Condition[] {
  return conditionsIn(readTokens(rule, dialect), false, dialect);
}

function conditionsIn(tokens: Token[], isNegated: boolean, dialect: Dialect): Condition[] {
  const clauses = [{ tokens: [] as Token[], isExcepted: false }];
  for (const token of tokens) {
    const word = wordOf(token);
    const last = clauses.at(-1);
    if (!last) continue;
    if (word === "from" && wordOf(last.tokens.at(-1)) === "distinct") {
      last.tokens.splice(-1, 1, { kind: "symbol", text: "<>" });
    } else if (SEPARATORS.has(word)) {
      const isExcepted = word === "except" || (last.isExcepted && word !== "union");
      clauses.push({ tokens: [], isExcepted });
    } else last.tokens.push(token);
  }
  return clauses.flatMap((clause) => {
    const isFlipped = clause.isExcepted !== negates(clause.tokens);
    return clauseConditions(clause.tokens, isNegated !== isFlipped, dialect);
  });
}

/** `not x`, `x != y`, `x is false` and `length(x) == 0` all do; two of them cancel. */
function negates(clause: Token[]): boolean {
  const negations = clause.filter((token, at) => {
    const before = wordOf(clause[at - 1]);
    if (token.kind === "number") return token.text === "0" && /^==?$/.test(before);
    if (wordOf(token) === "false") return COMPARISONS.has(before) || before === "not";
    return NEGATIONS.has(wordOf(token)) && wordOf(clause[at + 1]) !== "null";
  });
  return negations.length % 2 === 1;
}

/** The clause itself, and then the conditions inside its brackets. */
function clauseConditions(clause: Token[], isNegated: boolean, dialect: Dialect): Condition[] {
  const inner: Condition[][] = [];
  const names: string[] = [];
  const functions: string[] = [];
  const texts: string[] = [];
  const gather = (tokens: Token[], isShaping: boolean): void => {
    for (const [at, token] of tokens.entries()) {
      const before = wordOf(tokens[at - 1]);
      if (token.kind === "group") {
        if (holdsLogic(token.tokens)) inner.push(conditionsIn(token.tokens, isNegated, dialect));
        else gather(token.tokens, SHAPING.test(before));
      } else if (token.kind === "name") {
        (isCall(tokens, at) ? functions : names).push(token.text);
      } else if (token.kind === "string") {
        if (before.startsWith("->")) names.push(token.text.toLowerCase());
        else if (!isShaping) texts.push(token.text);
      }
    }
  };
  gather(clause, SHAPING.test(wordOf(clause[0])) && !isCall(clause, 0));
  // In ES|QL, one = gives a value a name.
  const operators = clause
    .map(wordOf)
    .filter((word) => COMPARISONS.has(word) && (word !== "=" || dialect !== "esql"));
  const match = matchOf([...functions, ...operators]);
  const isBareValue = operators.length + functions.length === 0 && !clause.some(isGroup);
  const literals = isBareValue ? [] : texts.map((text) => ({ text, match }));
  const comparesFields = literals.length === 0 && operators.length > 0 && hasTwoSides(clause);
  return [{ isNegated, names, functions, operators, literals, comparesFields }, ...inner.flat()];
}

function matchOf(tests: string[]): Literal["match"] {
  if (tests.some((test) => REGEX.test(test))) return "regex";
  return tests.some((test) => SEARCH.test(test)) ? "part" : "whole";
}

function hasTwoSides(clause: Token[]): boolean {
  const at = clause.findIndex((token) => EQUALITIES.has(wordOf(token)));
  const [left = [], right = []] = [clause.slice(0, at), clause.slice(at + 1)].map((side) =>
    side.map(wordOf).filter((word) => /^[\p{L}_@.]/u.test(word) && !NEGATIONS.has(word)),
  );
  const isField = (word: string): boolean => !CONSTANTS.has(word);
  return at > 0 && left.some(isField) && right.some(isField) && left.at(-1) !== right.at(-1);
}

/** Otherwise the brackets hold only arguments or a list, which belong to the clause around them. */
function holdsLogic(tokens: Token[]): boolean {
  return tokens
    .map(wordOf)
    .some(
      (word) =>
        (SEPARATORS.has(word) && word !== ",") || NEGATIONS.has(word) || COMPARISONS.has(word),
    );
}

function isCall(tokens: Token[], at: number): boolean {
  const word = wordOf(tokens[at]);
  return isGroup(tokens[at + 1]) && !COMPARISONS.has(word) && !NEGATIONS.has(word);
}

function isGroup(token: Token | undefined): boolean {
  return token?.kind === "group";
}

function wordOf(token: Token | undefined): string {
  return token?.kind === "name" || token?.kind === "symbol" ? token.text : "";
}
