import { randomUUID } from "node:crypto";
import { statSync, type Dirent, type Stats } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { systemCodeOf } from "../errors.ts";

/** The value, or nothing if the file or folder that it needs does not exist. */
export async function unlessMissing<Value>(reading: Promise<Value>): Promise<Value | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** It looks at once, which costs far less than a trip through the thread pool. */
export function statIfPresent(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

function isMissing(error: unknown): boolean {
  return ["ENOENT", "ENOTDIR"].includes(systemCodeOf(error) ?? "");
}

export function readTextIfPresent(file: string): Promise<string | undefined> {
  return unlessMissing(readFile(file, "utf8"));
}

/** Whatever opens the path says what is wrong with one that cannot be looked at. */
export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

export async function listFolder(folder: string): Promise<Dirent[]> {
  return (await unlessMissing(readdir(folder, { withFileTypes: true }))) ?? [];
}

/**
 * Writes a file whole or not at all. The bytes wait in `scratch`, a folder on the same disk, so
 * that a crash leaves no stray file beside the target, where it would change a dataset's hash.
 */
export async function writeAtomically(
  file: string,
  content: string | Uint8Array | Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  scratch: string,
): Promise<void> {
  await mkdir(scratch, { recursive: true });
  const temporary = join(scratch, randomUUID());
  try {
    await writeFile(temporary, content, { flag: "wx", flush: true });
    await mkdir(dirname(file), { recursive: true });
    await rename(temporary, file);
  } finally {
    await rm(temporary, { force: true });
  }
}

/** The order of `LC_ALL=C sort`, which no locale changes. */
export function compareBytewise(left: string, right: string): number {
  return Buffer.compare(Buffer.from(left), Buffer.from(right));
}
