import { join } from "node:path";
import type { Command } from "commander";
import { plural } from "../../core/base/system/plural.ts";
import type { EnvironmentLoad } from "../../schemas/kusto-load.ts";
import { examples, workspaceAction } from "../action.ts";
import { indent, lines, table } from "../layout.ts";

interface Options {
  environment?: string;
  replace?: boolean;
}

export function addLoad(program: Command): void {
  program
    .command("load")
    .description("load an environment's evidence, functions and watchlists into its Kusto database")
    .argument("<dataset>")
    .option("-e, --environment <name>", "needed if the dataset has several")
    .option("--replace", "load all afresh, and overwrite what others put under the same names")
    .addHelpText("after", examples("load triage --environment sentinel"))
    .action(
      workspaceAction<Options>(async ({ workspace, args: [name = ""], options, terminal }) => {
        const { chosenEnvironment } = await import("../../core/dataset/loading/dataset.ts");
        const { openDataset } = await import("../../core/dataset/loading/load.ts");
        const { loadWithVariations } =
          await import("../../core/grading/detections/load-variations.ts");
        const { withLock } = await import("../../core/base/system/file-lock.ts");
        const dataset = await openDataset(workspace, name);
        const environment = chosenEnvironment(dataset, options.environment);
        // A second load would take the first one's staged tables for leftovers.
        const report = await withLock(join(workspace.stateFolder, "locks", "load"), () =>
          loadWithVariations(dataset, environment, {
            replace: options.replace,
            onProgress: (text) => terminal.progress(text),
          }),
        );
        return { json: report, text: () => showReport(report) };
      }),
    );
}

function showReport({ database, tables, functions, dropped, variations }: EnvironmentLoad): string {
  const rows = tables.map(({ name, rows: count, columns, state }) => [
    name,
    plural(count, "row"),
    plural(columns.length, "column"),
    state,
  ]);
  return lines(
    tables.length + functions.length > 0 && `The database ${database} is loaded.`,
    rows.length > 0 && indent(table(rows, [1, 2])),
    functions.length > 0 && `Functions: ${functions.join(", ")}`,
    dropped.length > 0 && `Dropped, as no longer listed: ${dropped.join(", ")}`,
    variations &&
      `The database ${variations.database} holds ${plural(variations.tables.length, "hidden variation")}.`,
  );
}
