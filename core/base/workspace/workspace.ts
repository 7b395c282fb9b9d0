import { mkdir, readFile, writeFile } from "node:fs/promises";
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Variant } from "../../../schemas/run.ts";
import { GroundsealError } from "../errors.ts";
import type { Store } from "../store/store.ts";
import { readTextIfPresent, unlessMissing, writeAtomically } from "../system/files.ts";
import { STORE_VARIABLE } from "../store/credentials.ts";
import { SETTINGS_FILE } from "./layout.ts";

/** Marks a workspace's root. Every statement names the id, so none can be replayed elsewhere. */
export const ID_FILE = ".groundseal-id";
export const STATE_FOLDER = ".groundseal";

/** What was worked out before, under the hashes of its inputs, so that it never goes stale. */
export interface Memory {
  /** By name and then by key, the one used last at the end. */
  readonly values: Map<string, Map<string, Promise<unknown>>>;
  /** Whether memos begin with what other processes have left in the cache folder. */
  readonly readsCache: boolean;
}

export interface Workspace {
  readonly root: string;
  readonly id: string;
  /** Ignored by git: the store, Temporal's file, locks and logs. */
  readonly stateFolder: string;
  /** Only in an unpacked kit: the worker's own folder, and where files wait while being written. */
  readonly home?: Workspace;
  readonly scratch?: string;
  /** Only in an unpacked kit: the variants that count in the checkout that packed it. */
  readonly variants?: readonly Variant[];
  /** Only within one operation: what it has read so far. See `readingOnce`. */
  readonly readings?: Map<string, Promise<unknown>>;
  /** Only where decisions are made: what earlier work found. See `remembering`. */
  readonly memory?: Memory;
  /** Opened on first use, so that verifying needs none. */
  store(): Promise<Store>;
  close(): Promise<void>;
}

/** Opens the workspace that holds `folder`. */
export async function openWorkspace(folder = "."): Promise<Workspace> {
  const root = findRoot(resolve(folder));
  return workspaceAt(root, ((await readTextIfPresent(join(root, ID_FILE))) ?? "").trim());
}

export function workspaceAt(root: string, id: string): Workspace {
  const stateFolder = join(root, STATE_FOLDER);
  let opening: Promise<Store> | undefined;
  const workspace: Workspace = {
    root,
    stateFolder,
    id,
    store: () => (opening ??= openStore(workspace)),
    close: async () => {
      const store = await opening?.catch(() => undefined);
      opening = undefined;
      await store?.close();
    },
  };
  return workspace;
}

function findRoot(start: string): string {
  if (!existsSync(start)) {
    throw new GroundsealError(
      "not-found",
      `The folder ${start} does not exist.`,
      "Check the path.",
    );
  }
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, ID_FILE))) return folder;
    if (dirname(folder) === folder) {
      throw new GroundsealError(
        "not-found",
        `${start} is not in a workspace: no folder above it has a ${ID_FILE} file.`,
        "Make one with `groundseal init`, or name one with `-C DIR`.",
      );
    }
  }
}

async function openStore(workspace: Workspace): Promise<Store> {
  await mkdir(workspace.stateFolder, { recursive: true });
  const ignoreFile = join(workspace.stateFolder, ".gitignore");
  if (!existsSync(ignoreFile)) await writeFile(ignoreFile, "*\n");
  const url = await storeUrl(workspace.root);
  if (url !== undefined) {
    const { openPostgresStore } = await import("../store/postgres/postgres-store.ts");
    return openPostgresStore(url, workspace.id);
  }
  return openLocalStore(workspace);
}

export function hasLocalStore({ stateFolder }: Workspace): boolean {
  return existsSync(join(stateFolder, "store.db"));
}

/** Even if a shared one is configured. The caller closes it. */
export async function openLocalStore(workspace: Workspace): Promise<Store> {
  const { openSqliteStore } = await import("../store/sqlite/sqlite-store.ts");
  return openSqliteStore(workspace.stateFolder, scratchFolder(workspace));
}

export function scratchFolder(workspace: Workspace): string {
  return workspace.scratch ?? join(workspace.stateFolder, "scratch");
}

/** Where the things lie that stay with a machine, such as mounts. */
export function homeOf(workspace: Workspace): Workspace {
  return workspace.home ?? workspace;
}

/** Nothing if there is no such file. `path` is relative to the workspace. */
export function readWorkspaceFile({ root }: Workspace, path: string): Promise<Buffer | undefined> {
  return unlessMissing(readFile(join(root, path)));
}

/** Empty if there is no such file. */
export async function readWorkspaceText(workspace: Workspace, path: string): Promise<string> {
  return (await readWorkspaceFile(workspace, path))?.toString() ?? "";
}

/** Writes a file whole or not at all. `path` is relative to the workspace. */
export async function writeWorkspaceFile(
  workspace: Workspace,
  path: string,
  content: string | Uint8Array | Iterable<Uint8Array>,
): Promise<void> {
  await writeAtomically(join(workspace.root, path), content, scratchFolder(workspace));
  workspace.readings?.clear();
}

/** Whatever edits a dataset's files or adds to its records takes turns here. Not reentrant. */
export async function withDatasetLock<Result>(
  workspace: Workspace,
  dataset: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const { withLock } = await import("../system/file-lock.ts");
  return withLock(join(workspace.stateFolder, "locks", `dataset-${dataset}`), () => {
    // Whoever held the lock before may have changed what the operation has read.
    workspace.readings?.clear();
    return work();
  });
}

/** The shared store's URL, if the workspace at `root` uses one. It may hold a password. */
export async function storeUrl(root: string): Promise<string | undefined> {
  const variable = process.env[STORE_VARIABLE]?.trim();
  if (variable) return variable;
  const bytes = await unlessMissing(readFile(join(root, SETTINGS_FILE)));
  // Most workspaces name none, and need not load a parser to say so. UTF-16 has NULs in between.
  if (!bytes?.toString("latin1").replaceAll("\0", "").includes("store")) return undefined;
  const { Settings } = await import("../../../schemas/settings.ts");
  const { readYamlFile } = await import("./yaml-file.ts");
  return readYamlFile(SETTINGS_FILE, bytes, Settings).store.url;
}
