import {
  importRules,
  type ImportRulesOptions,
} from "../../core/grading/suites/rule-generation/importing/import-rules.ts";
import { showImportedCases } from "../views/imported-cases.ts";
import { workspaceAction } from "../workspace-action.ts";

type Flags = Omit<ImportRulesOptions, "paths"> & {
  evaluator?: string[];
  threshold?: string[];
  index?: string[];
};

export default workspaceAction<Flags>(async ({ workspace, args: paths, options }) => {
  const result = await importRules(workspace, {
    ...options,
    paths,
    evaluators: options.evaluator,
    thresholds: options.threshold,
    indices: options.index?.flatMap((list) => list.split(",")).map((name) => name.trim()),
  });
  return { json: result, text: () => showImportedCases(result) };
});
