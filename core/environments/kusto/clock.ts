import type { Conditions } from "../../dataset/cases.ts";
import { unique } from "../../base/values.ts";
import { inUtc, quoteInstant, quoteName } from "../kql/quote.ts";
import type { RequestProperties } from "./request.ts";
import { isName, type Token } from "../kql/tokens.ts";
import { detourIn } from "../kql/detours.ts";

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
