import type { Conditions } from "../../dataset/loading/conditions.ts";
import { unique } from "../../base/system/collections.ts";
import { inUtc, quoteInstant, quoteName } from "../kql/quote.ts";
import type { RequestProperties } from "./request.ts";
import { isName, isSymbol, type Token } from "../kql/tokens.ts";

/** More than `search` or `find` has. */
const MAX_OPTIONS = 4;

interface TimedTable {
  name: string;
  time: string;
}

export type Clocked =
  | { ok: true; text: string; properties: RequestProperties; notes: string[] }
  | { ok: false; message: string };

function timedTables({ tables }: Conditions): TimedTable[] {
  return tables.flatMap(({ name, time }) => (typeof time === "string" ? [{ name, time }] : []));
}

/**
 * The service can hide later rows itself, however a query reaches them. It takes one column and
 * applies it to every table that has it, so all the listed tables must agree on it.
 */
export function scopeColumn({ tables }: Conditions): string | undefined {
  const [column, ...others] = unique(tables.map(({ time }) => time));
  return typeof column === "string" && others.length === 0 ? column : undefined;
}

/** As in DuckDB, a row with no time is never hidden. */
export function notLater(column: string, instant: string): string {
  const time = quoteName(column);
  return `isnull(${time}) or ${time} <= ${quoteInstant(instant)}`;
}

/** Puts a query on the clock. Its text is unchanged unless it names a table that has a `time`. */
export function onClock(conditions: Conditions, text: string, tokens: readonly Token[]): Clocked {
  const { clock, views, macros } = conditions;
  if (clock === undefined) return { ok: true, text, properties: {}, notes: [] };
  const timed = timedTables(conditions);
  const scope = scopeColumn(conditions);
  const isUnscoped = timed.length > 0 && scope === undefined;

  const detour = isUnscoped ? detourIn(tokens) : undefined;
  if (detour !== undefined) {
    const message = `Refused: ${detour} would read rows later than the clock. Name each table, as in \`union A, B\` or \`search in (A, B)\`.`;
    return { ok: false, message };
  }

  // A name cannot be declared twice, so only the service can filter a table that a `let` renames.
  const declared = new Set(
    tokens.filter((_, at) => isName(tokens[at - 1], "let")).map(({ text }) => text),
  );
  const taken = isUnscoped ? timed.find(({ name }) => declared.has(name)) : undefined;
  if (taken) {
    return {
      ok: false,
      message: `Refused: ${taken.name} is a table. Give your \`let\` another name.`,
    };
  }

  const named = new Set(tokens.flatMap((token) => (token.kind === "name" ? token.text : [])));
  const shadows = timed
    .filter(({ name }) => named.has(name) && !declared.has(name))
    .map(({ name, time }) => {
      const table = quoteName(name);
      return `let ${table} = ${table} | where ${notLater(time, clock)}; `;
    });
  const stored = Object.keys({ ...views, ...macros }).map((name) => name.replace(/\(.*/, ""));
  const unpinned = isUnscoped ? stored.filter((name) => named.has(name)) : [];
  return {
    ok: true,
    // On the same line, so that the service's errors name the lines that the author wrote.
    text: shadows.join("") + text,
    properties: {
      query_now: inUtc(clock),
      ...(scope !== undefined && {
        query_datetimescope_column: scope,
        query_datetimescope_to: inUtc(clock),
      }),
    },
    notes: unpinned.map(
      (name) => `The stored function ${name} may read rows later than the clock.`,
    ),
  };
}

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
