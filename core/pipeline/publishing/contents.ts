import { lstat } from "node:fs/promises";
import { join, posix } from "node:path";
import type { Dataset } from "../../dataset/cases.ts";
import { externalMatcher } from "../../dataset/integrity.ts";
import { RETIREMENTS_FOLDER, REVOCATIONS_FOLDER } from "../../base/records.ts";
import { compareBytewise, listFolder, unlessMissing } from "../../base/system.ts";
import { inBatches, plural } from "../../base/values.ts";
import {
  asFields,
  askGit,
  datasetPath,
  ENVIRONMENT_FILE,
  fieldsOf,
  ID_FILE,
  JUDGE_RECORDS_FOLDER,
  judgePath,
  openRepository,
  recordsPath,
  SIGNERS_FILE,
  type Workspace,
} from "../../base/workspace.ts";
import type { Problem } from "../../../schemas/error.ts";
import { errorWithProblems } from "../../base/errors.ts";

export interface SizedFile {
  /** Relative to the workspace, and spelled as on disk. */
  path: string;
  bytes: number;
}

interface Contents {
  /** The dataset's own files that belong in git. */
  dataset: SizedFile[];
  external: SizedFile[];
  /** What a clone needs besides, to verify them. */
  support: SizedFile[];
}

const SHARED_RECORDS = [RETIREMENTS_FOLDER, REVOCATIONS_FOLDER, JUDGE_RECORDS_FOLDER];
const WORKSPACE_FILES = [ID_FILE, SIGNERS_FILE, ".gitattributes", ".gitignore"];

/** The only paths that publishing a dataset touches. */
export function ownedPaths(dataset: Dataset): string[] {
  const { name } = dataset;
  return [datasetPath(name), recordsPath(name), ...SHARED_RECORDS, ...looseFiles(dataset)];
}

function looseFiles({ plan }: Dataset): string[] {
  return plan.judge ? [...WORKSPACE_FILES, judgePath(plan.judge.name)] : WORKSPACE_FILES;
}

export async function listContents(workspace: Workspace, dataset: Dataset): Promise<Contents> {
  const folder = datasetPath(dataset.name);
  const inside = ({ path }: SizedFile): string => path.slice(folder.length + 1).normalize("NFC");
  const isExternal = externalMatcher(dataset.environments);
  const own = (await listFiles(workspace, [folder])).filter((file) =>
    dataset.snapshot.files.has(inside(file)),
  );
  const records = await listFiles(workspace, [recordsPath(dataset.name), ...SHARED_RECORDS]);
  return {
    dataset: own.filter((file) => !isExternal(inside(file))),
    external: own.filter((file) => isExternal(inside(file))),
    support: [
      // No record's name starts with a dot; what a file browser or an editor leaves there does.
      ...records.filter(({ path }) => !posix.basename(path).startsWith(".")),
      ...(await listFiles(workspace, looseFiles(dataset))),
    ],
  };
}

async function listFiles(workspace: Workspace, paths: readonly string[]): Promise<SizedFile[]> {
  const found = await Promise.all(
    paths.toSorted(compareBytewise).map(async (path) => {
      const file = join(workspace.root, path);
      const status = await unlessMissing(lstat(file));
      if (!status?.isDirectory()) return status ? [{ path, bytes: status.size }] : [];
      const entries = await listFolder(file);
      return listFiles(
        workspace,
        entries.map(({ name }) => `${path}/${name}`),
      );
    }),
  );
  return found.flat();
}

/** No clone would have an ignored file, so only evidence that is declared external may be one. */
export async function refuseIgnoredFiles(workspace: Workspace, dataset: Dataset): Promise<void> {
  const files = (await listContents(workspace, dataset)).dataset;
  if (files.length === 0) return;
  const input = asFields(files.map(({ path }) => path));
  const args = ["check-ignore", "--verbose", "-z", "--stdin"];
  const matches = await askGit(workspace.root, args, { input }).catch(async (error: unknown) => {
    // If there is no repository, this says what to do about it.
    await openRepository(workspace.root);
    throw error;
  });

  const problems: Problem[] = [];
  for (const [source = "", line = "", rule = "", path = ""] of inBatches(fieldsOf(matches), 4)) {
    if (rule.startsWith("!")) continue;
    const message = `is ignored by \`${rule}\` in ${source}:${line}`;
    problems.push({ code: "ignored", path, message });
  }
  if (problems.length === 0) return;
  throw errorWithProblems(
    "invalid-input",
    `${dataset.name} has ${plural(problems.length, "file")} that git ignores, which no clone would have.`,
    problems,
    `Remove the file, stop ignoring it, or declare it as evidence under \`external\` in its ${ENVIRONMENT_FILE}.`,
  );
}
