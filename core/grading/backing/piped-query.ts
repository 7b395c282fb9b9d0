// KQL and SPL, whose comments, quotes and stages differ from SQL's and from each other's.

import type { Lexeme, LexRule } from "../../base/data.ts";
import { KQL_LEXEMES } from "../../environments/languages.ts";
import { blanked, tokensOf, words, type QueryText } from "./tokens.ts";

interface Grammar {
  lexemes: readonly LexRule[];
  /** Stages that pick or sort rows. What they hold cannot become a part of one. */
  filtering: ReadonlySet<string>;
  /** The value that a token could put into a result. */
  literalOf(token: string): string | undefined;
  readsEvidence(tokens: readonly string[]): boolean;
}

const SYMBOLS = /[=!]=|[()[\]{}|;=]/;

const unescaped = (token: string): string =>
  token
    .slice(1, -1)
    .replace(/\\(?:u([\da-f]{4})|(.))/g, (_, code: string | undefined, character: string) =>
      code === undefined ? character : String.fromCharCode(parseInt(code, 16)),
    );

const KQL_INVENTS = words("print datatable range externaldata");

const KQL: Grammar = {
  lexemes: KQL_LEXEMES,
  filtering: words("where filter search take limit sample sort order"),
  literalOf(token) {
    if (token.startsWith("```")) return token.slice(3, -3);
    if (token.startsWith("@")) return token.slice(2, -1);
    if (/^["']/.test(token)) return unescaped(token);
    return /^\d/.test(token) ? token : undefined;
  },
  readsEvidence(tokens) {
    const statements = statementsOf(tokens);
    const invented = new Set(KQL_INVENTS);
    const isInvented = (body: readonly string[]): boolean =>
      invented.has(body.find((token) => !/^(?:[({]|materialize|view|\))$/.test(token)) ?? "") &&
      !body.some((token) => /^(?:join|lookup|union|toscalar)$/.test(token));
    for (const [keyword, name = "", , ...body] of statements) {
      if (keyword === "let" && isInvented(body)) invented.add(name);
    }
    return !isInvented(statements.at(-1) ?? []);
  },
};

const SPL: Grammar = {
  // The guard's `tokenize` refuses a doubtful search, and knows no single quotes. This reads any.
  lexemes: [
    ["comment", /```.*?(?:```|$)/sy],
    ["string", /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/y],
  ],
  filtering: words("search where regex head tail sort dedup"),
  literalOf(token) {
    if (token.startsWith('"')) return unescaped(token);
    return /^\d/.test(token) ? token : undefined;
  },
  readsEvidence: (tokens) =>
    !/^(?:makeresults|gentimes)$/.test(tokens[1] ?? "") ||
    tokens.some((token) => /^(?:append|appendcols|join|map|lookup)$/.test(token)),
};

/** SPL's commands that take text with no quotes around it. */
const SPL_TAKES_WORDS = words("fillnull replace rename makeresults");

const OPENS_AS_SPL =
  /^\s*(?:\|\s*[a-z]+\b|(?:search\s+)?\(?(?:index|sourcetype|source|eventtype)\s*(?:=(?!=)|IN\b))/i;
const HAS_SPL_STAGE = /\|\s*(?:stats|eval|table|fields|rex|dedup|head|timechart|spath)\b/i;
const OPENS_AS_KQL =
  /^(?:\s|\(|\/\/[^\n]*\n)*(?:let\s+\w+\s*=|print\s|datatable\s*\(|range\s+\w+\s+from\s|union\s)/;
const HAS_KQL_STAGE =
  /\|\s*(?:where|filter|project|extend|summarize|take|limit|count|top|distinct|sort|order|join|lookup|union|parse|mv-|make-series|search|sample|getschema|serialize|evaluate|invoke)/;

/** Nothing if the text is neither KQL nor SPL. */
export function readPipedQuery(text: string): QueryText | undefined {
  const grammar = grammarOf(text);
  if (!grammar) return undefined;
  const code = blanked(text, grammar.lexemes);
  const found = tokensOf(code, grammar.lexemes, SYMBOLS);
  // SPL's first stage is a search, whether or not it says so.
  const tokens =
    grammar === SPL && found[0] !== "|" ? ["search", ...found] : withLetsInPlace(found);
  return {
    supplied: suppliedBy(tokens, grammar),
    readsEvidence: grammar.readsEvidence(tokens) && !isEmptyByDesign(tokens),
    code,
  };
}

function grammarOf(text: string): Grammar | undefined {
  if (OPENS_AS_KQL.test(text)) return KQL;
  if (OPENS_AS_SPL.test(text)) return SPL;
  const isText = (lexeme: Lexeme): boolean =>
    lexeme.kind === "comment" || (lexeme.kind === "string" && !lexeme.text.startsWith("`"));
  const bare = blanked(text, KQL_LEXEMES, isText);
  if (HAS_SPL_STAGE.test(bare)) return SPL;
  return HAS_KQL_STAGE.test(bare) ? KQL : undefined;
}

function statementsOf(tokens: readonly string[]): string[][] {
  const statements: string[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    if (token === "{") depth += 1;
    if (token === "}") depth -= 1;
    if (token === ";" && depth === 0) statements.push([]);
    else statements.at(-1)?.push(token);
  }
  return statements.filter((statement) => statement.length > 0);
}

const MOST_TOKENS_IN_PLACE = 100_000;

/** A constant is judged by where it is used: `let host = "a"; T | where Host == host` only filters. */
function withLetsInPlace(tokens: readonly string[]): string[] {
  const constants = new Map<string, string[]>();
  let room = MOST_TOKENS_IN_PLACE;
  const expand = (token: string, at: number, all: readonly string[]): string[] => {
    if (all[at + 1] === "=") return [token];
    const value = constants.get(token) ?? [token];
    room -= value.length - 1;
    return room < 0 ? [token] : value;
  };
  const expanded = statementsOf(tokens).flatMap((statement) => {
    const [keyword, name = "", , ...body] = statement;
    const isConstant = keyword === "let" && body.length <= 1000 && isLiteral(body);
    if (!isConstant) return [...statement.flatMap(expand), ";"];
    constants.set(name, body);
    return [];
  });
  return room < 0 ? [...tokens] : expanded;
}

function isLiteral(body: readonly string[]): boolean {
  return body.every((token) => /^(?:[\d"'@`()[\]]|(?:dynamic|datetime|ago)$)/.test(token));
}

function suppliedBy(tokens: readonly string[], grammar: Grammar): string[] {
  const supplied: string[] = [];
  // One scope for each open bracket. Nothing leaves a scope that lies within a filter.
  let scope = { isWithinFilter: false, stage: tokens[0] ?? "" };
  const outer: (typeof scope)[] = [];
  for (const [position, token] of tokens.entries()) {
    const isFiltering = scope.isWithinFilter || grammar.filtering.has(scope.stage);
    const next = tokens[position + 1] ?? "";
    if (/^[([{]$/.test(token)) {
      outer.push(scope);
      const isSubsearch = grammar === SPL && token === "[";
      scope = { isWithinFilter: isFiltering, stage: isSubsearch ? next : "" };
    } else if (/^[)\]}]$/.test(token)) scope = outer.pop() ?? scope;
    else if (token === "|" || token === ";") scope.stage = next;
    else if (!isFiltering) {
      const isWord = grammar === SPL && SPL_TAKES_WORDS.has(scope.stage) && token !== scope.stage;
      supplied.push(grammar.literalOf(token) ?? (isWord && token !== "=" ? token : ""));
    }
  }
  return supplied.filter((literal) => literal.trim() !== "");
}

function isEmptyByDesign(tokens: readonly string[]): boolean {
  const bare = tokens.map((token) => (/^["'@`]/.test(token) ? "text" : token)).join(" ");
  return /\| (?:limit|take|head|top|sample) 0\b|\b(?:where|and) (?:false\b|1 ==? [02]\b)/.test(
    bare,
  );
}
