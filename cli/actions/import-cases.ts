import { runImporter, type ImportOptions } from "../../core/grading/datasets.ts";
import { plural } from "../../core/base/values.ts";
import { showImportedCases } from "../views/imported-cases.ts";
import { workspaceAction } from "../workspace-action.ts";

type Flags = Omit<ImportOptions<"cases">, "file"> & {
  optionColumn?: string[];
  acceptColumn?: string[];
};

export default workspaceAction<Flags>(
  async ({ workspace, args: [file = ""], options, terminal }) => {
    const result = await runImporter(workspace, "cases", {
      ...options,
      file,
      optionColumns: options.optionColumn,
      acceptColumns: options.acceptColumn,
      onProgress: (rows) => terminal.progress(`Read ${plural(rows, "row")} of ${file}`),
    });
    return { json: result, text: () => showImportedCases(result) };
  },
);
