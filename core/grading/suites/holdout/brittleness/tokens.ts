// SQL, ES|QL and MQL differ in their comments and quotes. Past those, their logic reads alike.
import { unreadable } from "./unreadable.ts";

export type Dialect = "sql" | "esql" | "mql";

export type Token = { kind: "name" | "string" | "number" | "symbol"; text: string } | Group;

/** What lies between two brackets. */
export interface Group {
  kind: "group";
  tokens: Token[];
}

const MAX_NESTING = 200;
const CLOSERS: Partial<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

const ESCAPED = /"(?<escaped>(?:[^"\\]|\\.)*)"/;
const DOUBLED = /'(?<doubled>(?:[^']|'')*)'/;
const SLASH_COMMENT = /\/\/[^\n]*|\/\*.*?\*\//;

const LEXERS: Record<Dialect, RegExp> = {
  sql: lexer(
    /--[^\n]*|\/\*.*?\*\//,
    /[eE]'(?<escaped>(?:[^'\\]|\\.|'')*)'/,
    DOUBLED,
    /\$(?<tag>\w*)\$(?<raw>.*?)\$\k<tag>\$/,
    /"(?<quoted>(?:[^"]|"")*)"/,
  ),
  esql: lexer(SLASH_COMMENT, /"""(?<raw>.*?"{0,2})"""/, ESCAPED, /`(?<quoted>(?:[^`]|``)*)`/),
  mql: lexer(SLASH_COMMENT, ESCAPED, DOUBLED),
};

function lexer(...own: RegExp[]): RegExp {
  const shared = [
    /(?<unclosed>["'`]|\/\*)/,
    /(?<number>\d[\w.]*)/,
    /(?<name>[\p{L}_$@.][\p{L}\p{N}_.]*)/u,
    /(?<symbol>->>?|::|<>|!?~~?\*?|[=!<>]=|[=!]~|\|\||\S)/,
  ];
  return new RegExp([...own, ...shared].map(({ source }) => source).join("|"), "gsu");
}

/** Without comments, and with each pair of brackets as one token. */
export function readTokens(rule: string, dialect: Dialect): Token[] {
  const open: { outer: Token[]; closer: string; at: number }[] = [];
  let tokens: Token[] = [];
  const refuse = (at: number, cause: string): never => {
    throw unreadable(`line ${rule.slice(0, at).split("\n").length}: ${cause}.`);
  };
  for (const { 0: text, index: at, groups = {} } of rule.matchAll(LEXERS[dialect])) {
    const closer = CLOSERS[groups.symbol ?? ""];
    if (groups.unclosed !== undefined) refuse(at, `this ${text} is never closed`);
    if (closer !== undefined) {
      if (open.length >= MAX_NESTING) refuse(at, `brackets nest over ${MAX_NESTING} deep`);
      const group: Group = { kind: "group", tokens: [] };
      tokens.push(group);
      open.push({ outer: tokens, closer, at });
      tokens = group.tokens;
    } else if (/^[)\]}]$/.test(text)) {
      const last = open.pop();
      tokens = last?.closer === text ? last.outer : refuse(at, `this ${text} closes nothing`);
    } else tokens.push(...tokenOf(groups));
  }
  const unclosed = open.at(-1);
  return unclosed ? refuse(unclosed.at, `a ${unclosed.closer} is missing`) : tokens;
}

function tokenOf(groups: Partial<Record<string, string>>): Token[] {
  const { escaped, doubled, raw, quoted, name, number, symbol } = groups;
  const text = raw ?? doubled?.replaceAll("''", "'") ?? escaped?.replace(/\\(["'\\])/g, "$1");
  if (text !== undefined) return [{ kind: "string", text }];
  // The dot keeps a column that is named "not" from being read as the keyword.
  if (quoted !== undefined) return [{ kind: "name", text: `.${quoted.toLowerCase()}` }];
  if (name !== undefined) return [{ kind: "name", text: name.toLowerCase() }];
  if (number !== undefined) return [{ kind: "number", text: number }];
  return symbol === undefined ? [] : [{ kind: "symbol", text: symbol }];
}
