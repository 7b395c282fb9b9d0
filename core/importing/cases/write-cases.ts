import type { Suite } from "../../../schemas/suite.ts";
import { groupBy, unique } from "../../system/collections.ts";
import { ENVIRONMENT_FILE, PLAN_FILE } from "../../workspace/layout.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { formatRowOrder, rowOrderPath, stemOfRowOrder } from "../row-order.ts";
import type { Change } from "./compare-cases.ts";
import { DatasetEdit } from "./dataset-edit.ts";
import type { Existing } from "./existing.ts";
import { newEnvironment, newPlan, withEnvironments, withJudge, withSuite } from "./plan-text.ts";
import type { IncomingCase } from "./read-cases.ts";

export type ComparedCase = IncomingCase & { change: Change };

/** Cases go last: after a crash, the same import adds the missing ones and all is as it should be. */
export async function writeCases(
  workspace: Workspace,
  existing: Existing,
  stem: string,
  cases: readonly ComparedCase[],
  judge?: string,
  suite?: Suite,
): Promise<string[]> {
  const edit = new DatasetEdit(existing.snapshot);
  const added = groupBy(
    cases.filter(({ change }) => change.kind === "add"),
    ({ environment }) => environment,
  );
  await declareEnvironments(edit, existing, [...added.keys()]);
  if (judge !== undefined) await edit.change(PLAN_FILE, (text) => withJudge(text, judge));
  if (suite && !existing.plan?.suite) await edit.change(PLAN_FILE, (it) => withSuite(it, suite));
  await recordRowOrder(edit, existing, stem, cases);
  await replaceLines(edit, cases);
  for (const [environment, group] of added) {
    await edit.change(`${environment}/cases/${stem}.jsonl`, (text) => {
      const newline = text.includes("\r\n") ? "\r\n" : "\n";
      const ended = text === "" || text.endsWith("\n") ? text : text + newline;
      return ended + group.map(({ json }) => json + newline).join("");
    });
  }
  return edit.write(workspace);
}

async function declareEnvironments(
  edit: DatasetEdit,
  { snapshot, plan, environments }: Existing,
  names: string[],
): Promise<void> {
  const { dataset, files } = snapshot;
  const unplanned = names.filter((name) => !plan?.environments.includes(name));
  if (!plan) {
    await edit.change(PLAN_FILE, () => newPlan(dataset, unique([...environments, ...names])));
  } else if (unplanned.length > 0) {
    await edit.change(PLAN_FILE, (text) => withEnvironments(text, unplanned));
  }
  for (const name of names) {
    const path = `${name}/${ENVIRONMENT_FILE}`;
    if (!files.has(path)) await edit.change(path, () => newEnvironment(dataset, name));
  }
}

/** A file that only repeats or corrects cases leaves the order as it was first imported. */
async function recordRowOrder(
  edit: DatasetEdit,
  { snapshot, environments }: Existing,
  stem: string,
  cases: readonly ComparedCase[],
): Promise<void> {
  if (cases.every(({ change }) => change.kind !== "add")) return;
  for (const path of snapshot.files.keys()) if (stemOfRowOrder(path) === stem) edit.remove(path);
  for (const [environment, group] of groupBy(cases, (placed) => placed.environment)) {
    const isGone = group.every(({ change }) => change.kind === "resolved");
    if (isGone && !environments.includes(environment)) continue;
    const order = formatRowOrder(group.map(({ row, id }) => [row, id]));
    await edit.change(rowOrderPath(environment, stem), () => order);
  }
}

async function replaceLines(edit: DatasetEdit, cases: readonly ComparedCase[]): Promise<void> {
  const replacements = cases.map(({ change }) => change).filter((one) => one.kind === "replace");
  for (const [path, group] of groupBy(replacements, ({ old }) => old.path)) {
    await edit.change(path, (text) => {
      const lines = text.split("\n");
      for (const { old, json } of group) {
        lines[old.line - 1] = lines[old.line - 1]?.endsWith("\r") ? `${json}\r` : json;
      }
      return lines.join("\n");
    });
  }
}
