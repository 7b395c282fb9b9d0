import {
  importSecure,
  type ImportSecureOptions,
} from "../../core/grading/suites/secure/import-secure.ts";
import { showImportedCases } from "../views/imported-cases.ts";
import { workspaceAction } from "../workspace-action.ts";

type Flags = Omit<ImportSecureOptions, "folder">;

export default workspaceAction<Flags>(async ({ workspace, args: [folder = ""], options }) => {
  const result = await importSecure(workspace, { ...options, folder });
  return { json: result, text: () => showImportedCases(result) };
});
