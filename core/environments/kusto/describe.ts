import type { EvidenceDescription } from "../../../schemas/query.ts";
import { notLater } from "./clock.ts";
import { quoteName } from "../kql/quote.ts";
import type { StoredFunction, StoredRelation } from "../kql/schema.ts";
import { readSchema } from "./schema.ts";
import { ask, type QueryContext } from "./context.ts";

type Relation = EvidenceDescription["tables"][number];

/** All that a query can reach, whether or not `tables` lists it. */
export async function describeDatabase(context: QueryContext): Promise<EvidenceDescription> {
  const { relations, functions } = await readSchema(context);
  const tables: Relation[] = [];
  for (const relation of relations) tables.push(await describeRelation(context, relation));
  for (const { name, description, columns } of functions.filter(isView)) {
    tables.push({ name, kind: "view", description, columns });
  }
  const macros = functions
    .filter((stored) => !isView(stored))
    .map(({ name, parameters }) => name + parameters);
  return { language: "kql", dialect: "Kusto", clock: context.conditions.clock, tables, macros };
}

function isView({ parameters, columns }: StoredFunction): boolean {
  return parameters === "()" && columns.length > 0;
}

async function describeRelation(
  context: QueryContext,
  relation: StoredRelation,
): Promise<Relation> {
  const { conditions } = context;
  const listed = conditions.tables.find(({ name }) => name === relation.name);
  if (!listed) return relation;
  const { name, kind, description = relation.description } = listed;
  const timeColumn = listed.time || undefined;
  const { clock } = conditions;
  const visible = timeColumn && clock ? ` | where ${notLater(timeColumn, clock)}` : "";
  const reply = await ask(context, `${quoteName(name)}${visible} | count`);
  const count = reply.ok ? reply.tables[0]?.rows[0]?.Count : undefined;
  const rows = typeof count === "number" ? count : undefined;
  return { name, kind, description, rows, timeColumn, columns: relation.columns };
}
