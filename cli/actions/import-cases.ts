import { plural } from "../../core/base/system/text.ts";
import { importCases, type ImportCasesOptions } from "../../core/grading/importing/import-cases.ts";
import { showImportedCases } from "../views/imported-cases.ts";
import { workspaceAction } from "../workspace-action.ts";

type Flags = Omit<ImportCasesOptions, "file"> & {
  optionColumn?: string[];
  acceptColumn?: string[];
};

export default workspaceAction<Flags>(
  async ({ workspace, args: [file = ""], options, terminal }) => {
    const result = await importCases(workspace, {
      ...options,
      file,
      optionColumns: options.optionColumn,
      acceptColumns: options.acceptColumn,
      onProgress: (rows) => terminal.progress(`Read ${plural(rows, "row")} of ${file}`),
    });
    return { json: result, text: () => showImportedCases(result) };
  },
);
