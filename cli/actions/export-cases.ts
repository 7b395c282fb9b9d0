import { GroundsealError } from "../../core/base/errors.ts";
import { plural } from "../../core/base/values.ts";
import {
  exportCases,
  formatByEnding,
  writeBytes,
  type ExportCasesOptions,
} from "../../core/results/cases.ts";
import type { CasesFormat } from "../../schemas/export.ts";
import { destinationOf, printBytes, type Destination } from "../destination.ts";
import { workspaceAction } from "../workspace-action.ts";

const ENDINGS: Record<string, CasesFormat> = {
  ".jsonl": "jsonl",
  ".ndjson": "jsonl",
  ".csv": "csv",
  ".parquet": "parquet",
};

export default workspaceAction<ExportCasesOptions & Destination>(async (context) => {
  const { workspace, args, options, terminal } = context;
  const file = destinationOf(context);
  const format = options.format ?? (file === undefined ? "jsonl" : formatByEnding(file, ENDINGS));
  if (format === "parquet" && file === undefined && process.stdout.isTTY)
    throw new GroundsealError("usage", "Parquet is not for a terminal.", "Add --output FILE.");

  const { bytes, ...made } = await exportCases(workspace, args[0] ?? "", { ...options, format });
  for (const note of made.notes) terminal.say(`Note: ${note}`);
  if (made.leftOut > 0)
    terminal.say(`Left out: ${plural(made.leftOut, "held-back case")}. --held-back adds them.`);
  if (file === undefined) {
    await printBytes(bytes);
    return undefined;
  }
  await writeBytes(workspace, file, bytes);
  const what = `${plural(made.cases, "case")} of ${made.dataset} v${made.pinnedVersion}`;
  return {
    json: { ...made, file },
    text: () => `Wrote ${what}, ${made.withTruth ? "with" : "without"} the truth, to ${file}.`,
  };
});
