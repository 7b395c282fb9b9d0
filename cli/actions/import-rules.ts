import { runImporter, type ImportOptions } from "../../core/grading/datasets.ts";
import { showImportedCases } from "../views/imported-cases.ts";
import { workspaceAction } from "../workspace-action.ts";

type Flags = Omit<ImportOptions<"rules">, "paths"> & {
  evaluator?: string[];
  threshold?: string[];
  index?: string[];
};

export default workspaceAction<Flags>(async ({ workspace, args: paths, options }) => {
  const result = await runImporter(workspace, "rules", {
    ...options,
    paths,
    evaluators: options.evaluator,
    thresholds: options.threshold,
    indices: options.index?.flatMap((list) => list.split(",")).map((name) => name.trim()),
  });
  return { json: result, text: () => showImportedCases(result) };
});
