import type { CasesImported } from "../../../../schemas/import.ts";
import type { SuiteMode } from "../../../../schemas/suite.ts";
import { GroundsealError } from "../../../base/errors.ts";
import {
  compareCases,
  countChanges,
  importer,
  linesOf,
  noteOn,
  readComparison,
  REPLACE_HINT,
  requireNoConflicts,
  Source,
  writeCaseFiles,
  type ComparedCase,
  type Comparison,
  type Existing,
  type IncomingCase,
  type IncomingCases,
} from "../../../dataset/editing.ts";
import { plural, sum, withCommas } from "../../../base/values.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { TASK_NAMES, TEMPERATURE, TASKS, type TaskName } from "./tasks.ts";
import type { ReadOptions } from "../../../base/reading.ts";
import { parseDocument } from "yaml";
import type { Plan } from "../../../../schemas/plan.ts";
import { join, parse } from "node:path";
import { isFolder, listFolder } from "../../../base/system.ts";

const HINT = 'Name the folder that holds files such as "SECURE - MAET.tsv".';
/** Where the files are in a clone of the authors' repository. */
const CLONE_FOLDER = "Dataset";

const MAX_WORDS = 5000;

/** The question and the form of the answer come last in a prompt, so its end is kept. */
const WORDS_KEPT_AT_END = 200;
const CUT_MARK = "[…]";

const PROMPT = "Prompt";
const KEY = "Correct Answer";

export interface ImportSecureOptions extends ReadOptions {
  folder: string;
  dataset: string;
  mode?: SuiteMode;
  /** Overwrite cases that have the same id and other content. */
  replace?: boolean;
}

type Tasks = ReadonlyMap<TaskName, IncomingCases>;

/** Makes an environment of each of SECURE's files. If one of them has errors, nothing is added. */
export const importSecure = importer({ read: readTasks, write: addTasks });

async function readTasks(options: ImportSecureOptions): Promise<Tasks> {
  const { folder, mode = "default", encoding, onNote } = options;
  const tasks = new Map<TaskName, IncomingCases>();
  for (const [task, file] of await findTaskFiles(folder)) {
    tasks.set(task, await readTask(task, file, mode, { encoding, onNote }));
  }
  return tasks;
}

async function addTasks(
  workspace: Workspace,
  tasks: Tasks,
  options: ImportSecureOptions,
): Promise<CasesImported> {
  const { dataset, mode = "default" } = options;
  const comparison = await readComparison(workspace, options);
  const { existing } = comparison;
  requireOneMode(comparison, tasks, mode);
  const files = new Map<TaskName, ComparedCase[]>();
  for (const [task, { source, cases: incoming }] of tasks) {
    const { cases } = compareCases(incoming, comparison);
    requireNoConflicts(source, cases, REPLACE_HINT);
    files.set(task, cases);
  }
  const written = await writeCaseFiles(workspace, existing, files, (text) =>
    asSecurePlan(text, existing.plan, mode),
  );
  const all = [...files.values()].flat();
  const blankRows = sum([...tasks.values()].map(({ source }) => source.blankLines.length));
  const notes = notesOn(tasks, linesOf(all, "resolved").length, mode);
  return {
    dataset,
    ...countChanges(all, blankRows),
    environments: [...tasks.keys()],
    notes,
    written,
  };
}

/** A report names one mode, so no case may be left in another. */
function requireOneMode(
  { existing, resolved, replace }: Comparison,
  tasks: Tasks,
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

function coversAll(tasks: Tasks, { cases }: Existing): boolean {
  const incoming = new Set([...tasks.values()].flatMap((read) => read.cases.map(({ id }) => id)));
  return [...cases].every(
    ([id, { environment }]) => incoming.has(id) || !TASK_NAMES.some((task) => task === environment),
  );
}

function notesOn(tasks: Tasks, resolved: number, mode: SuiteMode): string[] {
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
  return notes.filter((note) => note !== false);
}

/** The plan's text with the suite and its mode. A temperature that it already has stays. */
function asSecurePlan(text: string, earlier: Plan | undefined, mode: SuiteMode): string {
  if (earlier?.suite?.name === "secure" && earlier.suite.mode === mode) return text;
  const document = parseDocument(text);
  document.set("suite", document.createNode({ name: "secure", mode }, { flow: true }));
  if (!earlier?.suite && !document.has("temperature")) document.set("temperature", TEMPERATURE);
  return document.toString({ lineWidth: 0 });
}

/** The file of each task that the folder has, in the paper's order. */
async function findTaskFiles(folder: string): Promise<Map<TaskName, string>> {
  if (!(await isFolder(folder))) {
    throw new GroundsealError("not-found", `There is no folder ${folder}.`, HINT);
  }
  for (const place of [folder, join(folder, CLONE_FOLDER)]) {
    const files = (await isFolder(place)) ? await taskFilesIn(place) : undefined;
    if (files?.size) return files;
  }
  throw new GroundsealError("not-found", `${folder} holds none of SECURE's six files.`, HINT);
}

async function taskFilesIn(folder: string): Promise<Map<TaskName, string>> {
  const names = (await listFolder(folder)).map(({ name }) => name).sort();
  const files = new Map<TaskName, string>();
  for (const task of TASK_NAMES) {
    const [file, other] = names.filter((name) => isFileOf(task, name));
    if (other !== undefined) {
      const message = `${folder} has two files for ${task}: ${file} and ${other}.`;
      throw new GroundsealError("invalid-input", message, "Move one of them away.");
    }
    if (file !== undefined) files.set(task, join(folder, file));
  }
  return files;
}

/** The whole name counts, so that saved replies such as `maet_gemma.csv` are not taken for cases. */
function isFileOf(task: TaskName, file: string): boolean {
  const { name, ext } = parse(file.toLowerCase());
  return /^\.(tsv|csv|txt)$/.test(ext) && name.replace(/^secure(?:[\s_-]|%20)*/, "") === task;
}

/** One task's cases. A blank row keeps its number, so that the ids are those of the file's rows. */
async function readTask(
  task: TaskName,
  file: string,
  mode: SuiteMode,
  reading?: ReadOptions,
): Promise<IncomingCases> {
  const source = new Source(file, [PROMPT, KEY], reading);
  const template = TASKS[task](mode);
  const cases: IncomingCase[] = [];
  const prompts = new Set<string>();
  const repeated: number[] = [];
  const shortened: number[] = [];
  const withoutKey: number[] = [];
  let filled = 0;
  for await (const { line, cells } of source.rows()) {
    filled += 1;
    const row = filled + source.blankLines.length;
    const prompt = cells.text(PROMPT)?.trim() ?? "";
    if (prompt === "") {
      source.reject(line, `"${PROMPT}" is empty, so there is no task`);
      continue;
    }
    const input = withinWordLimit(prompt);
    const expected = cells.text(KEY)?.trim() ?? "";
    if (prompts.has(input)) repeated.push(line);
    if (input !== prompt) shortened.push(line);
    if (expected === "") withoutKey.push(line);
    prompts.add(input);

    const id = `${task}-${row}`;
    const content = { id, task: { input }, truth: { criteria: [{ ...template, expected }] } };
    cases.push({ id, line, row, environment: task, json: JSON.stringify(content) });
  }
  source.requireColumns([PROMPT, KEY], "Use the file as SECURE's authors published it.");
  source.requireNoProblems();
  const notes = [
    ...source.notes,
    ...noteOn(source.blankLines, "blank row", "skipped"),
    ...noteOn(repeated, "case", "with the prompt of an earlier one"),
    ...noteOn(shortened, "prompt", `cut to ${withCommas(MAX_WORDS)} words`),
    ...noteOn(withoutKey, "case", "with no key, to be resolved in the audit"),
  ];
  return { source, cases, notes: notes.map((note) => `${task}: ${note}`) };
}

/** A prompt that is too long loses words from its context, and no other character changes. */
function withinWordLimit(prompt: string): string {
  const starts = Array.from(prompt.matchAll(/\S+/g), ({ index }) => index);
  if (starts.length <= MAX_WORDS) return prompt;
  const beginning = prompt.slice(0, starts[MAX_WORDS - WORDS_KEPT_AT_END - 1]);
  return `${beginning}${CUT_MARK} ${prompt.slice(starts.at(-WORDS_KEPT_AT_END))}`;
}
