import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { hostname, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { systemCodeOf } from "../errors.ts";
import { unique } from "../system/collections.ts";
import { listFolder } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import { runProgram } from "../system/program.ts";
import type { Mount } from "./mounts.ts";

export interface CodeFile {
  /** From the variant's folder, with forward slashes. */
  path: string;
  bytes: Buffer;
  isExecutable: boolean;
}

export interface RunFolder {
  root: string;
  /** Where the command starts, from `root`. It is deep enough for files named with `../`. */
  start: string;
}

const PREFIX = `groundseal-run-${sha256(hostname()).slice(0, 8)}-`;
let sweeping: Promise<void> | undefined;

/** A folder that only this user can enter, and that a later process removes if this one cannot. */
export async function withTemporaryFolder<Result>(
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  await (sweeping ??= removeAbandoned());
  const folder = mkdtempSync(join(tmpdir(), `${PREFIX}${process.pid}-`));
  try {
    return await work(folder);
  } finally {
    await remove(folder);
  }
}

/** It writes at once: for a few small files, the thread pool costs more than the writing. */
export function fillRunFolder(
  root: string,
  files: readonly CodeFile[],
  mounts: readonly Mount[],
): RunFolder {
  const links = mounts.flatMap(({ link, real }) => (link ? [{ path: link, real }] : []));
  const paths = [...files, ...links].map(({ path }) => path);
  const climbs = paths.map((path) => path.split("/").filter((name) => name === "..").length);
  const start = join(...Array<string>(Math.max(0, ...climbs) + 1).fill("work"));
  const at = (path: string): string => join(root, start, path);

  for (const folder of unique([at("."), ...paths.map((path) => dirname(at(path)))])) {
    mkdirSync(folder, { recursive: true });
  }
  for (const { path, bytes, isExecutable } of files) {
    writeFileSync(at(path), bytes, { mode: isExecutable ? 0o755 : 0o644 });
  }
  // Where a mount is among the files too, the hashed copy stands.
  const free = links.filter(
    (link) => !files.some(({ path }) => `${path}/`.startsWith(`${link.path}/`)),
  );
  for (const { path, real } of free) symlinkSync(real, at(path));
  return { root, start };
}

/** An agent may have locked its folders or nested them past what Node can name. Never throws. */
async function remove(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true })
    .catch(() => runProgram("sh", ["-c", 'chmod -R u+rwx "$0"; rm -rf "$0"', folder]))
    .catch(() => undefined);
}

async function removeAbandoned(): Promise<void> {
  for (const entry of await listFolder(tmpdir())) {
    if (!entry.isDirectory() || !entry.name.startsWith(PREFIX)) continue;
    const owner = Number.parseInt(entry.name.slice(PREFIX.length));
    if (isGone(owner)) await remove(join(tmpdir(), entry.name));
  }
}

function isGone(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) === "ESRCH";
  }
}
