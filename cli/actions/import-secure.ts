import { runImporter, type ImportOptions } from "../../core/grading/datasets.ts";
import { showImportedCases } from "../views/imported-cases.ts";
import { workspaceAction } from "../workspace-action.ts";

type Flags = Omit<ImportOptions<"secure">, "folder">;

export default workspaceAction<Flags>(async ({ workspace, args: [folder = ""], options }) => {
  const result = await runImporter(workspace, "secure", { ...options, folder });
  return { json: result, text: () => showImportedCases(result) };
});
