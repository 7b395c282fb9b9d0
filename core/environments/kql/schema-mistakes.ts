import type { CriterionOf } from "../../../schemas/criterion.ts";
import type { Environment } from "../../dataset/loading/dataset.ts";
import type { Snapshot } from "../../dataset/integrity/snapshot.ts";

/** Why a `kql` criterion would have no schema to check against. */
export function schemaMistakes(
  { schema }: CriterionOf<"kql">,
  files: Snapshot["files"],
  { name, definition }: Pick<Environment, "name" | "definition">,
): string[] {
  if (schema !== undefined)
    return files.has(`${name}/${schema}`) ? [] : [`${schema} does not exist`];
  const hasTables = Object.keys({ ...definition.tables, ...definition.lookups }).length > 0;
  if (!hasTables || (definition.engine !== "duckdb" && definition.engine !== "kusto")) {
    return ["it needs `schema`, or a duckdb or kusto environment with `tables`"];
  }
  if (definition.engine !== "kusto") return [];
  return Object.entries(definition.tables)
    .filter(([, table]) => table.files.length + Object.keys(table.columns ?? {}).length === 0)
    .map(
      ([table]) =>
        `it asks no cluster, so it needs \`schema\`, or \`files\` or \`columns\` for ${table}`,
    );
}
