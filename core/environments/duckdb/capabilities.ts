import type { EvidenceDescription } from "../../../schemas/query.ts";
import { sql } from "../dialects/sql.ts";
import type { Capabilities } from "../engine/capabilities.ts";
import type { DatabaseSchema } from "../kql/schema.ts";

export function duckDbCapabilities(): Capabilities {
  return {
    openEngine: async (workspace) => (await import("./engine.ts")).openDuckDb(workspace),
    dialect: sql,
    kqlSchema: {
      unknownTables: [],
      read: async (_snapshot, _environment, describe) => asKqlSchema(await describe()),
    },
  };
}

/** Tried in order. A list, a struct or JSON is `dynamic`. */
const KQL_TYPES: [duckDb: RegExp, kql: string][] = [
  [/^VARCHAR$/, "string"],
  [/^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$/, "long"],
  [/^(FLOAT|DOUBLE|DECIMAL\([\d, ]+\))$/, "real"],
  [/^BOOLEAN$/, "bool"],
  [/^(DATE|TIMESTAMP[\w ]*)$/, "datetime"],
  [/^(INTERVAL|TIME)$/, "timespan"],
  [/^UUID$/, "guid"],
];

function asKqlSchema(tables: EvidenceDescription["tables"]): DatabaseSchema {
  const relations = tables.map(({ name, columns }) => ({
    name,
    kind: "table" as const,
    columns: columns.map((column) => ({
      name: column.name,
      type: KQL_TYPES.find(([pattern]) => pattern.test(column.type))?.[1] ?? "dynamic",
    })),
  }));
  return { relations, functions: [] };
}
