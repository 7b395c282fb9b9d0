import {
  KustoType,
  type EnvironmentLoad,
  type LoadReport,
} from "../../../../schemas/kusto-load.ts";
import { datasetPath } from "../../../base/workspace.ts";
import { conditionsOf, type Dataset, type Environment } from "../../../dataset/cases.ts";
import { unusable } from "../../engine/unusable.ts";
import { openKustoClient } from "../client.ts";
import { readSchema } from "../schema.ts";
import { hiddenConnection, hiddenTableName } from "../variation.ts";
import type { KustoDefinition } from "./definitions.ts";
import { loadDatabase, type LoadOptions } from "./load-database.ts";
import { loadEnvironment, tableFiles } from "./load-environment.ts";
import { withPackedTables, type TableFiles } from "./pack-table.ts";

export interface VariationFile {
  /** The table that it varies. */
  table: string;
  file: string;
}

/** Loads the evidence, and then the variations, if there is a hidden database for them. */
export async function loadVisibleAndHidden(
  dataset: Dataset,
  environment: Environment,
  files: readonly VariationFile[],
  options?: LoadOptions,
): Promise<EnvironmentLoad> {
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
    files,
    options,
  );
  return { ...evidence, variations };
}

/** Each variation becomes a table with the columns of the one that it varies. No label is sent. */
async function loadVariations(
  dataset: Dataset,
  environment: Environment,
  definition: KustoDefinition & { hiddenDatabase: string },
  files: readonly VariationFile[],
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
  const variations = new Map(
    files.map((one) => [hiddenTableName(dataset.snapshot, one.table, one.file), one]),
  );
  const listed = [...variations].map(([name, { table, file }]): TableFiles => {
    const columns = relations.find((relation) => relation.name === table)?.columns ?? [];
    const types = columns.map((column) => [column.name, KustoType.parse(column.type)] as const);
    const { dates } = definition.tables[table] ?? {};
    return { name, files: [file], columns: Object.fromEntries(types), dates };
  });

  return withPackedTables(dataset.snapshot, listed, (tables) => {
    for (const [at, { name, columns }] of tables.entries()) {
      // A column that only variations have would give them away.
      const known = listed[at]?.columns ?? {};
      const stray = columns.find((column) => !Object.hasOwn(known, column.name));
      if (!stray) continue;
      const { table = "", file = "" } = variations.get(name) ?? {};
      const message = `it has the field ${stray.name}, which is no column of ${table} in ${database}`;
      throw unusable({ path: datasetPath(dataset.name, file), message });
    }
    const owner = `${dataset.name}/${environment.name}`;
    const hidden = { ...settings, database: hiddenDatabase };
    return loadDatabase(hidden, { owner, tables, functions: [] }, options);
  });
}
