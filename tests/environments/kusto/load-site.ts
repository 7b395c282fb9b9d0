import { openDataset } from "../../../core/grading/loading/load.ts";
import type { LoadOptions } from "../../../core/environments/kusto/load/load-database.ts";
import { loadEnvironment } from "../../../core/environments/kusto/load/load-environment.ts";
import { importCases } from "../../../core/grading/importing/import-cases.ts";
import { startKusto } from "../../stand-ins/kusto/server.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";

type Files = Record<string, string | Uint8Array>;

/** The dataset `soc`, whose environment is the database `Logs` of an empty emulator. */
export async function site(definition: object, files: Files) {
  const kusto = await startKusto();
  const space = await temporaryWorkspace();
  const file = await space.write("../cases.csv", "id,input,expected\na,Who?,ann\n");
  await importCases(space.workspace, { dataset: "soc", file });

  async function define(definition: object, files: Files = {}) {
    const service = { engine: "kusto", url: kusto.url, database: "Logs", auth: "none" };
    const yaml = JSON.stringify({ ...service, ...definition });
    await space.write("datasets/soc/default/environment.yaml", yaml);
    for (const [name, content] of Object.entries(files))
      await space.write(`datasets/soc/default/evidence/${name}`, content);
  }
  await define(definition, files);
  const run = (text: string) => kusto.run("Logs", text);
  return {
    ...space,
    kusto,
    define,
    run,
    tableNames: () =>
      run(".show tables")
        .map(({ TableName }) => TableName)
        .sort(),
    types: (table: string) =>
      Object.fromEntries(
        run(`${table} | getschema`).map((row) => [row.ColumnName, row.ColumnType]),
      ),
    async load(options?: LoadOptions) {
      const dataset = await openDataset(space.workspace, "soc");
      return loadEnvironment(dataset, dataset.environments[0], options);
    },
  };
}

/** A site with the one table `T`, read from one file. */
export const oneTable = (name: string, content: Files[string], settings = {}) =>
  site({ tables: { T: { files: [`evidence/${name}`], ...settings } } }, { [name]: content });
