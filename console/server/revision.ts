import { createHash, type Hash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { EXAMPLES_FOLDER } from "../../core/grading/judges.ts";
import {
  datasetPath,
  JUDGE_RECORDS_FOLDER,
  JUDGES_FOLDER,
  recordsPath,
  SETTINGS_FILE,
  SIGNERS_FILE,
  STATE_FOLDER,
  type Workspace,
} from "../../core/base/workspace.ts";

const SHARED_PATHS = [
  SETTINGS_FILE,
  SIGNERS_FILE,
  JUDGES_FOLDER,
  JUDGE_RECORDS_FOLDER,
  "variants",
  `${STATE_FOLDER}/pushes`,
];

/**
 * A token that changes with anything that a dataset's views rest on, or with no dataset, any view.
 * It trusts sizes and dates, so it may decide what to show again, and never what to sign.
 */
export async function revisionOf(workspace: Workspace, dataset?: string): Promise<string> {
  const own =
    dataset === undefined
      ? ["datasets", "certifications"]
      : [datasetPath(dataset), recordsPath(dataset)];
  const hash = createHash("sha256").update(await (await workspace.store()).revision());
  // A label changes no grade, so it must not cost a new reading of every run.
  const labels = join(workspace.root, EXAMPLES_FOLDER);
  for (const path of [...SHARED_PATHS, ...own]) addFile(hash, join(workspace.root, path), labels);
  return hash.digest("hex").slice(0, 16);
}

// For thousands of small files, these calls take a fifth of the time of their promises.
function addFile(hash: Hash, path: string, skipped: string): void {
  try {
    const file = statSync(path, { throwIfNoEntry: false });
    if (!file?.isDirectory()) return void hash.update(`${path} ${file?.size} ${file?.ctimeMs}\n`);
    hash.update(`${path}/\n`);
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      const inner = `${path}/${entry.name}`;
      if (inner === skipped) continue;
      if (entry.isSymbolicLink() || entry.name === "node_modules") hash.update(`${inner}\n`);
      else addFile(hash, inner, skipped);
    }
  } catch {
    // The view that reads this file says what is wrong with it.
    hash.update(`${path} unreadable\n`);
  }
}
