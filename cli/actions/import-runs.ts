import { plural } from "../../core/base/values.ts";
import { importRuns, type ImportRunsOptions } from "../../core/results/transfer.ts";
import type { RunsImported } from "../../schemas/import.ts";
import { firstFew, indent, lines, paragraphs, table } from "../layout.ts";
import { showNext } from "../views/next.ts";
import { workspaceAction } from "../workspace-action.ts";

type Flags = Omit<ImportRunsOptions, "file"> & {
  case?: string;
  output?: string;
  family?: ReadonlyMap<string, string>;
};

export default workspaceAction<Flags>(async ({ workspace, args: files, options, terminal }) => {
  const result = await importRuns(workspace, {
    ...options,
    file: files,
    caseColumn: options.case,
    outputColumn: options.output,
    families: options.family,
    onProgress: (rows) => terminal.progress(`Read ${plural(rows, "row")} of ${files.join(", ")}`),
  });
  return { json: result, text: () => describe(result) };
});

function describe(result: RunsImported): string {
  const { dataset, imported, duplicates, variants, cases, notes } = result;
  const added = cases ? `${plural(cases.imported, "case")} and ` : "";
  const files = (result.sources?.length ?? 1) > 1 ? "these files" : "this file";
  const known = duplicates > 0 ? `; it already had ${plural(duplicates, "run")} of ${files}` : "";
  const rows = variants.map(({ name, family }) => [name, family]);
  return paragraphs(
    `Imported ${added}${plural(imported, "run")} into ${dataset}${known}.`,
    rows.length > 0 && indent(table([["variant", "family"], ...rows])),
    lines(...firstFew(notes)),
    imported > 0 &&
      showNext({ command: `groundseal start ${dataset}`, why: "grade and audit them" }),
  );
}
