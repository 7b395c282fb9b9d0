import type { Workspace } from "../../../base/workspace/workspace.ts";
import { withCatalog, type CatalogOptions } from "./refresh.ts";
import { select, type TraceRows } from "./select.ts";
import { SPAN_TABLES } from "./tables.ts";

/** Builds the catalog afresh from the store, and counts the rows of its tables. */
export function rebuildCatalog(
  workspace: Workspace,
  warn?: CatalogOptions["warn"],
): Promise<TraceRows> {
  const sql = ["runs", ...SPAN_TABLES, "grades"]
    .map((table) => `SELECT '${table}' AS "table", count(*) AS "rows" FROM ${table}`)
    .join(" UNION ALL ");
  return withCatalog(workspace, { rebuilds: true, warn }, (file) =>
    select({ file, sql, maxRows: Infinity }),
  );
}
