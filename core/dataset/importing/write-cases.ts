import { join, parse, posix } from "node:path";
import type { Suite } from "../../../schemas/suite.ts";
import { groupBy, unique } from "../../base/values.ts";
import {
  datasetPath,
  decodeText,
  encodeLike,
  ENVIRONMENT_FILE,
  PLAN_FILE,
  writeWorkspaceFile,
  type Workspace,
} from "../../base/workspace.ts";
import { formatRowOrder, readRowOrders, rowOrderPath, stemOfRowOrder } from "./row-order.ts";
import type { ComparedCase } from "./compare-cases.ts";
import type { Existing } from "./existing.ts";
import { newEnvironment, newPlan, withEnvironments, withJudge, withSuite } from "./plan-text.ts";
import { safeName } from "./safe-names.ts";
import { rm } from "node:fs/promises";
import type { Snapshot } from "../integrity/snapshot.ts";
import { sha256 } from "../../base/data.ts";

export function writeCases(
  workspace: Workspace,
  existing: Existing,
  stem: string,
  cases: readonly ComparedCase[],
  judge?: string,
  suite?: Suite,
): Promise<string[]> {
  const newSuite = existing.plan?.suite ? undefined : suite;
  const editPlan = (text: string): string => {
    const judged = judge === undefined ? text : withJudge(text, judge);
    return newSuite ? withSuite(judged, newSuite) : judged;
  };
  return writeCaseFiles(workspace, existing, new Map([[stem, cases]]), editPlan);
}

/**
 * Writes the cases of several files, given by stem, as one edit. Cases go last: after a crash, the
 * same import adds the missing ones and all is as it should be.
 */
export async function writeCaseFiles(
  workspace: Workspace,
  existing: Existing,
  files: ReadonlyMap<string, readonly ComparedCase[]>,
  editPlan: (text: string) => string,
): Promise<string[]> {
  const edit = new DatasetEdit(existing.snapshot);
  const all = [...files.values()].flat();
  await declareEnvironments(edit, existing, [...addedByEnvironment(all).keys()]);
  await edit.change(PLAN_FILE, editPlan);
  for (const [stem, cases] of files) await recordRowOrder(edit, existing, stem, cases);
  await replaceLines(edit, all);
  for (const [stem, cases] of files) await appendLines(edit, stem, cases);
  return edit.write(workspace);
}

function addedByEnvironment(cases: readonly ComparedCase[]): Map<string, ComparedCase[]> {
  const added = cases.filter(({ change }) => change.kind === "add");
  return groupBy(added, ({ environment }) => environment);
}

async function appendLines(
  edit: DatasetEdit,
  stem: string,
  cases: readonly ComparedCase[],
): Promise<void> {
  for (const [environment, group] of addedByEnvironment(cases)) {
    await edit.change(`${environment}/cases/${stem}.jsonl`, (text) => {
      const newline = text.includes("\r\n") ? "\r\n" : "\n";
      const ended = text === "" || text.endsWith("\n") ? text : text + newline;
      return ended + group.map(({ json }) => json + newline).join("");
    });
  }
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

/**
 * The name that a file's cases are kept under, in the letter case that the dataset may already have.
 * Another file of the same name, which shares no case with the first, gets a number.
 */
export async function stemOf(
  file: string,
  { snapshot }: Existing,
  cases: readonly ComparedCase[],
): Promise<string> {
  const orders = await readRowOrders(snapshot);
  const ids = new Set(cases.map(({ id }) => id));
  const known = [...snapshot.files.keys()]
    .filter((path) => /^[^/]+\/(cases|imports)\//.test(path))
    .map((path) => posix.parse(path).name);
  const base = safeName(parse(file).name);
  for (let number = 1; ; number++) {
    const wanted = number === 1 ? base : `${base}-${number}`;
    const stem = known.find((name) => name.toLowerCase() === wanted.toLowerCase()) ?? wanted;
    const earlier = orders.get(stem);
    if (!earlier || [...earlier.values()].some((id) => ids.has(id))) return stem;
  }
}

/** Changes to a dataset's files, held back until all of them are known to be possible. */
class DatasetEdit {
  readonly #snapshot: Snapshot;
  readonly #contents = new Map<string, Buffer | undefined>();

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
  }

  /** A file that does not exist starts empty. One that does keeps its encoding. */
  async change(path: string, edit: (text: string) => string): Promise<void> {
    const original =
      this.#contents.get(path) ??
      (this.#snapshot.files.has(path) ? await this.#snapshot.read(path) : Buffer.alloc(0));
    this.#contents.set(path, encodeLike(original, edit(decodeText(original) ?? "")));
  }

  remove(path: string): void {
    this.#contents.set(path, undefined);
  }

  /** Writes what differs, in the order that it was first changed, and returns those paths. */
  async write(workspace: Workspace): Promise<string[]> {
    const written: string[] = [];
    for (const [inside, content] of this.#contents) {
      if ((content && sha256(content)) === this.#snapshot.files.get(inside)) continue;
      const path = datasetPath(this.#snapshot.dataset, inside);
      if (content) await writeWorkspaceFile(workspace, path, content);
      else await rm(join(workspace.root, path));
      written.push(path);
    }
    return written;
  }
}
