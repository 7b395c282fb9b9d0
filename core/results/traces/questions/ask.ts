import { GroundsealError } from "../../../base/errors.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { withCatalog, type CatalogOptions } from "../catalog/refresh.ts";
import { select, type TraceRows } from "../catalog/select.ts";
import { QUESTIONS } from "./index.ts";

/** Our own SQL is known to end, so it needs no process of its own. */
export async function askTraces(
  workspace: Workspace,
  name: string,
  { maxRows = 100, ...options }: CatalogOptions & { maxRows?: number } = {},
): Promise<TraceRows & { sql: string }> {
  const sql = QUESTIONS.get(name)?.sql;
  if (sql === undefined) {
    const hint = `Choose one of: ${[...QUESTIONS.keys()].join(", ")}.`;
    throw new GroundsealError("usage", `There is no question ${JSON.stringify(name)}.`, hint);
  }
  return {
    sql,
    ...(await withCatalog(workspace, options, (file) => select({ file, sql, maxRows }))),
  };
}
