import type { CasesImported } from "../../../../schemas/import.ts";
import type { SuiteMode } from "../../../../schemas/suite.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { compareCase, type Comparison } from "../../../dataset/importing/compare-cases.ts";
import { readExisting, type Existing } from "../../../dataset/importing/existing.ts";
import { writeCaseFiles, type ComparedCase } from "../../../dataset/importing/write-cases.ts";
import { resolvedCases } from "../../../dataset/importing/resolved-cases.ts";
import { sum } from "../../../base/system/collections.ts";
import { plural } from "../../../base/system/text.ts";
import { checkName } from "../../../base/workspace/layout.ts";
import { withDatasetLock, type Workspace } from "../../../base/workspace/workspace.ts";
import { findTaskFiles } from "./find-files.ts";
import { asSecurePlan } from "./plan.ts";
import { readTask } from "./read-task.ts";
import { TASK_NAMES, type TaskName } from "./tasks.ts";
import type { IncomingCases } from "../../../dataset/importing/compare-cases.ts";
import type { ReadOptions } from "../../../base/rows/text-file.ts";

export interface ImportSecureOptions extends ReadOptions {
  folder: string;
  dataset: string;
  mode?: SuiteMode;
  /** Overwrite cases that have the same id and other content. */
  replace?: boolean;
}

/** Makes an environment of each of SECURE's files. If one of them has errors, nothing is added. */
export async function importSecure(
  workspace: Workspace,
  { folder, dataset, mode = "default", replace = false, ...reading }: ImportSecureOptions,
): Promise<CasesImported> {
  checkName("dataset", dataset);
  const tasks = new Map<TaskName, IncomingCases>();
  for (const [task, file] of await findTaskFiles(folder)) {
    tasks.set(task, await readTask(task, file, mode, reading));
  }
  return withDatasetLock(workspace, dataset, async () => {
    const existing = await readExisting(workspace, dataset);
    const comparison = { existing, resolved: await resolvedCases(workspace, dataset), replace };
    requireOneMode(comparison, tasks, mode);
    const files = new Map([...tasks].map(([task, read]) => [task, compared(read, comparison)]));
    const written = await writeCaseFiles(workspace, existing, files, (text) =>
      asSecurePlan(text, existing.plan, mode),
    );
    return { dataset, ...summarise(tasks, [...files.values()].flat(), mode), written };
  });
}

/** A report names one mode, so no case may be left in another. */
function requireOneMode(
  { existing, resolved, replace }: Comparison,
  tasks: ReadonlyMap<TaskName, IncomingCases>,
  mode: SuiteMode,
): void {
  const { name = "secure", mode: current = mode } = existing.plan?.suite ?? {};
  const { dataset } = existing.snapshot;
  if (name !== "secure") {
    const message = `${dataset} follows the suite ${name}.`;
    throw new GroundsealError("usage", message, "Import into another dataset.");
  }
  if (current === mode || (replace && resolved.size === 0 && coversAll(tasks, existing))) return;
  throw new GroundsealError(
    "usage",
    `${dataset} is in ${current} mode, not ${mode}.`,
    `Use --mode ${current}, or another dataset. --replace switches the mode if every task is imported again and no case was resolved.`,
  );
}

function coversAll(tasks: ReadonlyMap<TaskName, IncomingCases>, { cases }: Existing): boolean {
  const incoming = new Set([...tasks.values()].flatMap((read) => read.cases.map(({ id }) => id)));
  return [...cases].every(
    ([id, { environment }]) => incoming.has(id) || !TASK_NAMES.some((task) => task === environment),
  );
}

function compared({ source, cases }: IncomingCases, comparison: Comparison): ComparedCase[] {
  const changes = cases.map((one) => ({ ...one, change: compareCase(one, comparison) }));
  for (const { line, change } of changes) {
    if (change.kind === "conflict") source.reject(line, change.message);
  }
  source.requireNoProblems("Use --replace to overwrite cases that are already there.");
  return changes;
}

function summarise(
  tasks: ReadonlyMap<TaskName, IncomingCases>,
  cases: readonly ComparedCase[],
  mode: SuiteMode,
): Omit<CasesImported, "dataset" | "written"> {
  const countOf = (kind: string): number =>
    cases.filter(({ change }) => change.kind === kind).length;
  const [replaced, resolved] = [countOf("replace"), countOf("resolved")];
  const imported = countOf("add") + replaced;
  const blank = sum([...tasks.values()].map(({ source }) => source.blankLines.length));
  const missing = TASK_NAMES.filter((task) => !tasks.has(task));
  const notes = [
    missing.length > 0 && `The folder has no file for ${missing.join(", ")}.`,
    ...[...tasks.values()].flatMap((read) => read.notes),
    mode === "published" &&
      (tasks.has("kcv") || tasks.has("vood")) &&
      "The published recipe cannot read T or F. Use the default mode for kcv and vood.",
    resolved > 0 &&
      `${plural(resolved, "case")} skipped, to keep what a signed resolution decided.`,
  ];
  return {
    imported,
    replaced,
    skipped: cases.length - imported + blank,
    environments: [...tasks.keys()],
    notes: notes.filter((note) => note !== false),
  };
}
