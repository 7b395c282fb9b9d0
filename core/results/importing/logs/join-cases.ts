import { groupBy, quote, unique } from "../../../base/values.ts";
import type { Findings } from "./findings.ts";
import type { LoggedRun } from "./logged-runs.ts";
import type { ImportLogsOptions } from "../options.ts";
import { plainTask, wraps } from "./task-text.ts";
import type { CasesImported } from "../../../../schemas/import.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { withDatasetLock, type Workspace } from "../../../base/workspace.ts";
import { readExisting, Source } from "../../../dataset/editing.ts";
import { addIncoming, judgeToPlan } from "../../../grading/datasets.ts";
import type { LoggedCase } from "./logged-cases.ts";

const NO_CASE_HINT = "Name the case with --for-case, or add the log's cases with --with-cases.";
const OTHER_TASK_HINT = "If these runs do answer their cases, add --accept-other-tasks.";

export interface KnownCases {
  /** Each case's task, by its id. */
  tasks: ReadonlyMap<string, string>;
  dropped: ReadonlySet<string>;
}

/** Finds a run's case: by its id, else its task, else `forCase`. None if it is not to be stored. */
export function caseFinder(
  known: KnownCases,
  { dataset, forCase, acceptOtherTasks }: ImportLogsOptions,
  findings: Findings,
): (run: LoggedRun) => string | undefined {
  const tasks = new Map([...known.tasks].map(([id, task]) => [id, plainTask(task)]));
  const idsByTask = groupBy([...tasks.keys()], (id) => tasks.get(id) ?? "");
  return (run) => {
    const asked = plainTask(run.asked ?? "");
    const { caseId: own = "" } = run;
    if (!tasks.has(own) && known.dropped.has(own)) {
      findings.note(run, "skipped, as the case was dropped");
      return undefined;
    }
    const fitting = tasks.has(own) ? [own] : (idsByTask.get(asked) ?? wrappedIn(asked, tasks));
    const id = fitting.length === 1 ? fitting[0] : forCase;
    const task = id === undefined ? undefined : tasks.get(id);
    if (id === undefined || task === undefined) {
      findings.reject(run, whyUnjoined(run, fitting, id, dataset), NO_CASE_HINT);
      return undefined;
    }
    if (asked === "") findings.note(run, "with no task in the log to compare with the case's");
    else if (!wraps(asked, task)) {
      const message = `case ${quote(id)} asks ${quote(task)}, but this run was asked ${quote(asked)}`;
      if (acceptOtherTasks) findings.note(run, "accepted with a task other than the case's");
      else findings.reject(run, message, OTHER_TASK_HINT);
    }
    return id;
  };
}

/** A task that is only a part of another that fits is no rival to it. */
function wrappedIn(asked: string, tasks: ReadonlyMap<string, string>): string[] {
  const fitting = [...tasks].filter(([, task]) => wraps(asked, task));
  return fitting
    .filter(([, task]) => !fitting.some(([, other]) => other !== task && other.includes(task)))
    .map(([id]) => id);
}

function whyUnjoined(
  { caseId, asked }: LoggedRun,
  fitting: readonly string[],
  forCase: string | undefined,
  dataset: string,
): string {
  if (forCase !== undefined) return `${dataset} has no case ${quote(forCase)}`;
  if (fitting.length > 1)
    return `its task fits several cases: ${fitting.slice(0, 5).map(quote).join(", ")}`;
  const sought = [caseId && `the id ${quote(caseId)}`, asked && `the task ${quote(asked)}`];
  const named = sought.filter(Boolean).join(" or ");
  return named ? `${dataset} has no case with ${named}` : "this run names no case and no task";
}

export async function addCases(
  workspace: Workspace,
  cases: LoggedCase[],
  { dataset, files: [file = ""], judge }: ImportLogsOptions,
): Promise<CasesImported> {
  const checks = unique(cases.flatMap((one) => one.checks));
  const notes = [`The cases are graded by: ${checks.join(", ")}.`];
  const check = checks.find((name) => name === "judge");
  if (check) await requireJudge(workspace, { dataset, judge });
  const incoming = { source: new Source(file, []), cases, notes };
  const hint = "Leave out --with-cases, or add these as new cases with --id-prefix.";
  const options = { dataset, file, check, judge };
  return withDatasetLock(workspace, dataset, () => addIncoming(workspace, incoming, options, hint));
}

/** The plan's, the one that was named, or the workspace's only one. */
export async function hasJudge(
  workspace: Workspace,
  { dataset, judge }: Pick<ImportLogsOptions, "dataset" | "judge">,
): Promise<boolean> {
  const existing = await readExisting(workspace, dataset);
  if (existing.plan?.judge) return true;
  const toPlan = await judgeToPlan(workspace, existing, { dataset, check: "judge", judge });
  return toPlan.judge !== undefined;
}

/** Without a judge the cases would be invalid, and could take no runs. */
async function requireJudge(
  workspace: Workspace,
  options: Pick<ImportLogsOptions, "dataset" | "judge">,
): Promise<void> {
  if (await hasJudge(workspace, options)) return;
  throw new GroundsealError(
    "invalid-input",
    "These cases need a judge, and none is chosen. Nothing was imported.",
    "Write judges/NAME.yaml and add --judge NAME, or choose another --check.",
  );
}
