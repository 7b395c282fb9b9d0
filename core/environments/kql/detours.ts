import { isName, isSymbol, type Token } from "./tokens.ts";

/** More than `search` or `find` has. */
const MAX_OPTIONS = 4;

/** A way to read a table without naming it, which no `let` can intercept. */
export function detourIn(tokens: readonly Token[]): string | undefined {
  for (const [at, token] of tokens.entries()) {
    if (token.kind !== "name") continue;
    if (isName(token, "table", "materialized_view") && isSymbol(tokens[at + 1], "(")) {
      return `\`${token.text}()\``;
    }
    if (token.text.includes("\\")) return "a quoted name with an escape";
    if (isName(token, "union") && operands(tokens, at + 1).some(isWildcard)) {
      return "`union` with a wildcard";
    }
    const isSource = at === 0 || isSymbol(tokens[at - 1], ";", "(", "{", "=");
    if (isSource && isName(token, "search", "find") && !namesItsTables(tokens, at)) {
      return `\`${token.text}\` over unnamed tables`;
    }
  }
  return undefined;
}

function isWildcard({ kind, text }: Token): boolean {
  return kind !== "string" && text.includes("*");
}

/** Whether the options after `search` or `find` are followed by `in (A, B)`. */
function namesItsTables(tokens: readonly Token[], start: number): boolean {
  let at = start + 1;
  for (let options = 0; options < MAX_OPTIONS && isSymbol(tokens[at + 1], "="); options++) at += 3;
  const hasList = isName(tokens[at], "in") && isSymbol(tokens[at + 1], "(");
  return hasList && !operands(tokens, at + 2).some(isWildcard);
}

/** The tokens up to the end of the operator, without those in a subquery's own pipeline. */
function operands(tokens: readonly Token[], start: number): Token[] {
  const found: Token[] = [];
  let depth = 0;
  let pipedAt = Infinity;
  for (let at = start; at < tokens.length && depth >= 0; at++) {
    const token = tokens[at];
    if (isSymbol(token, "(", "{")) depth++;
    else if (isSymbol(token, ")", "}")) depth--;
    else if (isSymbol(token, "|", ";")) pipedAt = Math.min(pipedAt, depth);
    else if (token && depth < pipedAt) found.push(token);
    // A `union` inside this one is looked at in its own turn.
    if (pipedAt === 0 || (depth === 0 && isName(token, "union"))) break;
    if (depth < pipedAt) pipedAt = Infinity;
  }
  return found;
}
