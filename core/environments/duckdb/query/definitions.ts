import type { DuckDBConnection } from "@duckdb/node-api";
import { messageOf } from "../../../base/errors.ts";
import { unusable } from "../../engine/unusable.ts";
import type { SessionPlan } from "../messages.ts";
import { quoteName } from "../../sql/quote.ts";
import { findRefusal } from "./guard.ts";

interface Definition {
  title: string;
  /** What the guard is shown: an environment's SQL is trusted no more than an agent's. */
  select: string;
  statement: string;
}

/** Creates an environment's views and macros, which may use each other in any order. */
export async function defineAll(
  connection: DuckDBConnection,
  { path, views, macros }: SessionPlan,
  relations: readonly string[],
): Promise<void> {
  let pending: Definition[] = [
    ...Object.entries(macros).map(([signature, body]) => ({
      title: `macro ${signature}`,
      select: `SELECT (${body}\n)`,
      statement: `CREATE MACRO ${signature} AS (${body}\n)`,
    })),
    ...Object.entries(views).map(([name, select]) => ({
      title: `view ${name}`,
      select,
      statement: `CREATE VIEW ${quoteName(name)} AS ${select}`,
    })),
  ];
  while (pending.length > 0) {
    const failed: (Definition & { cause: string })[] = [];
    for (const definition of pending) {
      const cause = await tryToDefine(connection, definition, relations);
      if (cause !== undefined) failed.push({ ...definition, cause });
    }
    if (failed.length === pending.length) {
      throw unusable(
        ...failed.map(({ title, cause }) => ({ path, message: `${title}: ${cause}` })),
      );
    }
    pending = failed;
  }
}

async function tryToDefine(
  connection: DuckDBConnection,
  { select, statement }: Definition,
  relations: readonly string[],
): Promise<string | undefined> {
  try {
    const refusal = await findRefusal(connection, select, relations);
    if (refusal === undefined) await connection.run(statement);
    return refusal;
  } catch (error) {
    return messageOf(error).split("\n\n")[0]?.replaceAll("\n", " ");
  }
}
