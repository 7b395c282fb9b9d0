import type { Environment } from "../../../dataset/loading/dataset.ts";
import { columnName } from "./columns.ts";
import { watchlistFunction, writtenFunctions, type KustoDefinition } from "./definitions.ts";
import { tableFiles } from "./load-environment.ts";
import { withPackedTables } from "./pack-files.ts";
import { quoteName } from "../../kql/quote.ts";
import type { Snapshot } from "../../../dataset/integrity/snapshot.ts";
import { datasetPath, ENVIRONMENT_FILE } from "../../../base/workspace/layout.ts";
import type { DatabaseSchema } from "../../kql/schema.ts";

/** What `load` would put in the database, and the declared columns of the tables that it leaves alone. */
export function schemaToLoad(
  snapshot: Snapshot,
  environment: Environment,
  definition: KustoDefinition,
): Promise<DatabaseSchema> {
  const path = datasetPath(snapshot.dataset, environment.name, ENVIRONMENT_FILE);
  const declared = Object.entries(definition.tables)
    .filter(([, { files }]) => files.length === 0)
    .map(([name, { columns = {} }]) => ({
      name,
      columns: Object.entries(columns).map(([field, type]) => ({ name: columnName(field), type })),
    }));
  return withPackedTables(snapshot, tableFiles(environment, definition), (packed) => {
    const watchlists = packed.filter(({ name }) => Object.hasOwn(definition.lookups, name));
    const functions = [
      ...(watchlists.length > 0 ? [watchlistFunction(watchlists, definition, path)] : []),
      ...writtenFunctions(definition, path),
    ];
    return Promise.resolve({
      relations: [...packed, ...declared].map(({ name, columns }) => ({
        name,
        kind: "table" as const,
        columns,
      })),
      functions: functions.map(({ name, parameters, body }) => ({
        name,
        parameters: `(${parameters.map((one) => `${quoteName(one.name)}: ${one.type}`).join(", ")})`,
        body: `{\n${body}\n}`,
        columns: [],
      })),
    });
  });
}
