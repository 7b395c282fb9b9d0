import type { CasesImported } from "../../../../schemas/import.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { unique } from "../../../base/system/collections.ts";
import { withDatasetLock, type Workspace } from "../../../base/workspace/workspace.ts";
import { readExisting } from "../../../dataset/importing/existing.ts";
import { judgeToPlan } from "../../../grading/importing/judged.ts";
import { addIncoming } from "../../../grading/importing/import-cases.ts";
import type { LoggedCase } from "./logged-cases.ts";
import type { ImportLogsOptions } from "./options.ts";
import { Source } from "../../../dataset/importing/source.ts";

export async function addCases(
  workspace: Workspace,
  cases: LoggedCase[],
  { dataset, files: [file = ""], judge }: ImportLogsOptions,
): Promise<CasesImported> {
  const checks = unique(cases.map(({ check }) => check));
  const notes = [`The cases are graded by: ${checks.join(", ")}.`];
  const check = checks.find((name) => name === "judge");
  if (check) await requireJudge(workspace, { dataset, check, judge });
  const incoming = { source: new Source(file, []), cases, notes };
  const hint = "Leave out --with-cases, or add these as new cases with --id-prefix.";
  const options = { dataset, file, check, judge };
  return withDatasetLock(workspace, dataset, () => addIncoming(workspace, incoming, options, hint));
}

/** Without a judge the cases would be invalid, and could take no runs. */
async function requireJudge(
  workspace: Workspace,
  options: Pick<ImportLogsOptions, "dataset" | "check" | "judge">,
): Promise<void> {
  const existing = await readExisting(workspace, options.dataset);
  if (existing.plan?.judge || (await judgeToPlan(workspace, existing, options)).judge) return;
  throw new GroundsealError(
    "invalid-input",
    "These cases need a judge, and none is chosen. Nothing was imported.",
    "Write judges/NAME.yaml and add --judge NAME, or choose another --check.",
  );
}
