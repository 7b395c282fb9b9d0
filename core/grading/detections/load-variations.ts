import { KustoType, type EnvironmentLoad, type LoadReport } from "../../../schemas/kusto-load.ts";
import { conditionsOf } from "../../dataset/loading/conditions.ts";
import { requireValid, type Dataset, type Environment } from "../../dataset/loading/dataset.ts";
import { openKustoClient } from "../../environments/kusto/client.ts";
import type { KustoDefinition } from "../../environments/kusto/load/definitions.ts";
import { loadDatabase, type LoadOptions } from "../../environments/kusto/load/load-database.ts";
import { loadEnvironment, tableFiles } from "../../environments/kusto/load/load-environment.ts";
import { withPackedTables, type TableFiles } from "../../environments/kusto/load/pack-files.ts";
import { readSchema } from "../../environments/kusto/schema.ts";
import { hiddenConnection, hiddenTableName } from "../../environments/kusto/variation.ts";
import { unusable } from "../../environments/engine/unusable.ts";
import { datasetPath } from "../../base/workspace/layout.ts";
import { findEventTable } from "./event-table.ts";
import { variationFiles } from "./hidden-files.ts";
import { beforeMutation, executedCriteria } from "./mistakes.ts";

interface VariationFile {
  table: string;
  file: string;
}

/** Loads the evidence, and then the hidden variations of its detections. */
export async function loadWithVariations(
  dataset: Dataset,
  given: Environment,
  options?: LoadOptions,
): Promise<EnvironmentLoad> {
  // Mutations are made from the loaded evidence, so their lack must not stop it from loading.
  const environment = beforeMutation(given);
  requireValid([environment]);
  const { definition } = environment;
  if (definition.engine !== "kusto" || definition.hiddenDatabase === undefined) {
    return loadEnvironment(dataset, environment, options);
  }
  const { database, hiddenDatabase, views, macros } = definition;
  const hasOwn =
    tableFiles(environment, definition).length + Object.keys({ ...views, ...macros }).length > 0;
  const evidence = hasOwn
    ? await loadEnvironment(dataset, environment, options)
    : { database, tables: [], functions: [], dropped: [] };
  const variations = await loadVariations(
    dataset,
    environment,
    { ...definition, hiddenDatabase },
    options,
  );
  return { ...evidence, variations };
}

/** By the name of the hidden table that holds each. */
function variationsToLoad(
  { snapshot }: Dataset,
  environment: Environment,
): Map<string, VariationFile> {
  const found = environment.cases.flatMap((placed) =>
    executedCriteria(placed).flatMap((criterion) => {
      const table = findEventTable(environment.definition, criterion.table)?.name ?? "";
      return variationFiles(snapshot, placed, criterion).map((file) => ({ table, file }));
    }),
  );
  return new Map(found.map((one) => [hiddenTableName(snapshot, one.table, one.file), one]));
}

/** Each variation becomes a table with the columns of the one that it varies. No label is sent. */
async function loadVariations(
  dataset: Dataset,
  environment: Environment,
  definition: KustoDefinition & { hiddenDatabase: string },
  options?: LoadOptions,
): Promise<LoadReport> {
  const { database, hiddenDatabase } = definition;
  const settings = hiddenConnection(definition);
  const conditions = conditionsOf(environment);
  const { relations } = await readSchema({
    client: openKustoClient(settings),
    database,
    conditions,
  });
  const variations = variationsToLoad(dataset, environment);
  const listed = [...variations].map(([name, { table, file }]): TableFiles => {
    const columns = relations.find((relation) => relation.name === table)?.columns ?? [];
    const types = columns.map((column) => [column.name, KustoType.parse(column.type)] as const);
    const { dates } = definition.tables[table] ?? {};
    return { name, files: [file], columns: Object.fromEntries(types), dates };
  });

  return withPackedTables(dataset.snapshot, listed, (tables) => {
    for (const [at, { name, columns }] of tables.entries()) {
      // A column that only variations have would give them away.
      const stray = columns.find(
        (column) => !Object.hasOwn(listed[at]?.columns ?? {}, column.name),
      );
      const { table = "", file = "" } = variations.get(name) ?? {};
      if (!stray) continue;
      const message = `it has the field ${stray.name}, which is no column of ${table} in ${database}`;
      throw unusable({ path: datasetPath(dataset.name, file), message });
    }
    const owner = `${dataset.name}/${environment.name}`;
    const hidden = { ...settings, database: hiddenDatabase };
    return loadDatabase(hidden, { owner, tables, functions: [] }, options);
  });
}
