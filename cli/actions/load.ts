import { join } from "node:path";
import { withLock } from "../../core/base/system.ts";
import { plural } from "../../core/base/values.ts";
import { chosenEnvironment } from "../../core/dataset/cases.ts";
import { openDataset } from "../../core/grading/datasets.ts";
import { loadWithVariations } from "../../core/grading/detections.ts";
import type { EnvironmentLoad } from "../../schemas/kusto-load.ts";
import { indent, lines, table } from "../layout.ts";
import { workspaceAction } from "../workspace-action.ts";

interface Options {
  environment?: string;
  replace?: boolean;
}

export default workspaceAction<Options>(
  async ({ workspace, args: [name = ""], options, terminal, onNote }) => {
    const dataset = await openDataset(workspace, name);
    const environment = chosenEnvironment(dataset, options.environment);
    // A second load would take the first one's staged tables for leftovers.
    const report = await withLock(join(workspace.stateFolder, "locks", "load"), () =>
      loadWithVariations(dataset, environment, {
        replace: options.replace,
        onNote,
        onProgress: (text) => terminal.progress(text),
      }),
    );
    return { json: report, text: () => showReport(report) };
  },
);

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
