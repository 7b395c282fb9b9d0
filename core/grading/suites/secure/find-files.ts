import { join, parse } from "node:path";
import { GroundsealError } from "../../../base/errors.ts";
import { isFolder, listFolder } from "../../../base/system/files.ts";
import { TASK_NAMES, type TaskName } from "./tasks.ts";

const HINT = 'Name the folder that holds files such as "SECURE - MAET.tsv".';
/** Where the files are in a clone of the authors' repository. */
const CLONE_FOLDER = "Dataset";

/** The file of each task that the folder has, in the paper's order. */
export async function findTaskFiles(folder: string): Promise<Map<TaskName, string>> {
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
