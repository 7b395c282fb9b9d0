// SQL, ES|QL and MQL differ in their comments and quotes. Past those, their logic reads alike.
import { lex, type Lexeme, type LexRule } from "../../../../base/data.ts";
import { SQL_LEXEMES } from "../../../../environments/languages.ts";
import { unreadable } from "./condition.ts";

export type Dialect = "sql" | "esql" | "mql";

export type Token = { kind: "name" | "string" | "number" | "symbol"; text: string } | Group;

/** What lies between two brackets. */
export interface Group {
  kind: "group";
  tokens: Token[];
}

const MAX_NESTING = 200;
const CLOSERS: Partial<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

const SLASH_COMMENT: LexRule = ["comment", /\/\/[^\n]*|\/\*.*?\*\//sy];
const ESCAPED: LexRule = ["string", /"((?:[^"\\]|\\.)*)"/sy];
const LIKE_SQL = SQL_LEXEMES.filter(([kind]) => !["comment", "string", "quoted"].includes(kind));

const LEXEMES: Record<Dialect, readonly LexRule[]> = {
  sql: SQL_LEXEMES,
  // The parser's scanner reads only sound ES|QL, and by rules that differ from command to command.
  esql: [
    SLASH_COMMENT,
    ["string", /"""(.*?"{0,2})"""/sy],
    ESCAPED,
    ["quoted", /`((?:[^`]|``)*)`/y],
    ...LIKE_SQL,
  ],
  mql: [SLASH_COMMENT, ESCAPED, ["string", /'((?:[^']|'')*)'/y], ...LIKE_SQL],
};

/** Without comments, and with each pair of brackets as one token. */
export function readTokens(rule: string, dialect: Dialect): Token[] {
  const open: { outer: Token[]; closer: string; at: number }[] = [];
  let tokens: Token[] = [];
  const refuse = (at: number, cause: string): never => {
    throw unreadable(`line ${rule.slice(0, at).split("\n").length}: ${cause}.`);
  };
  for (const lexeme of lex(rule, LEXEMES[dialect])) {
    const { kind, text, body, at } = lexeme;
    const closer = kind === "symbol" ? CLOSERS[text] : undefined;
    if (kind === "unclosed") refuse(at, `this ${body} is never closed`);
    if (closer !== undefined) {
      if (open.length >= MAX_NESTING) refuse(at, `brackets nest over ${MAX_NESTING} deep`);
      const group: Group = { kind: "group", tokens: [] };
      tokens.push(group);
      open.push({ outer: tokens, closer, at });
      tokens = group.tokens;
    } else if (/^[)\]}]$/.test(text)) {
      const last = open.pop();
      tokens = last?.closer === text ? last.outer : refuse(at, `this ${text} closes nothing`);
    } else tokens.push(...tokenOf(lexeme));
  }
  const unclosed = open.at(-1);
  return unclosed ? refuse(unclosed.at, `a ${unclosed.closer} is missing`) : tokens;
}

function tokenOf(lexeme: Lexeme): Token[] {
  const { kind, body } = lexeme;
  if (kind === "string") return [{ kind, text: valueOf(lexeme) }];
  // The dot keeps a column that is named "not" from being read as the keyword.
  if (kind === "quoted") return [{ kind: "name", text: `.${body.toLowerCase()}` }];
  if (kind === "name") return [{ kind, text: body.toLowerCase() }];
  return kind === "number" || kind === "symbol" ? [{ kind, text: body }] : [];
}

function valueOf({ text, body }: Lexeme): string {
  if (/^(?:\$|""")/.test(text)) return body;
  return text.startsWith("'") ? body.replaceAll("''", "'") : body.replace(/\\(["'\\])/g, "$1");
}
