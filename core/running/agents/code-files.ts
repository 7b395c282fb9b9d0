import { readFileSync, statSync } from "node:fs";
import { readdir, realpath } from "node:fs/promises";
import { isAbsolute, join, posix } from "node:path";
import picomatch from "picomatch";
import { compareBytewise, giveTurn, statIfPresent } from "../../base/system.ts";
import { forbiddenFolders, isWithin, realPaths, type CodeFile } from "../../base/sandbox.ts";
import type { VariantSource } from "./source.ts";

/** They are held in memory, and copied for every run. */
const MAX_FILES = 2000;
const MAX_BYTES = 64 << 20;
const TOO_MUCH = "is past the limit of 2,000 files or 64 MiB; list what is large under `mounts`";

/** Tools leave these behind, and they would change the hash while the code stays the same. */
const LEFT_BY_TOOLS = new Set([".git", "__pycache__", ".DS_Store"]);

type Refuse = (message: string) => Error;

/** Reads `files` once. These bytes are hashed, and the same bytes are run. */
export async function readCodeFiles(
  source: VariantSource,
  patterns: readonly string[],
): Promise<CodeFile[]> {
  const files = new Map<string, CodeFile>();
  let bytesLeft = MAX_BYTES;
  for (const [index, pattern] of patterns.entries()) {
    const refuse: Refuse = (message) =>
      source.invalid(["files", index], `files: ${pattern} ${message}`);
    if (isAbsolute(pattern)) throw refuse("must be relative to this file");
    let matches = 0;
    for await (const path of matching(source.folder, posix.normalize(pattern), refuse)) {
      matches += 1;
      if (files.has(path)) continue;
      if (files.size === MAX_FILES) throw refuse(TOO_MUCH);
      const file = readChecked(source, path, bytesLeft, refuse);
      bytesLeft -= file.bytes.length;
      files.set(path, file);
    }
    if (matches === 0) throw refuse(`matches no file, seen from ${posix.dirname(source.path)}/`);
  }
  return [...files.values()].sort((left, right) => compareBytewise(left.path, right.path));
}

/** Reads the one file that `key` names, such as the prompt. */
export function readNamedFile(source: VariantSource, key: string, path: string): Buffer {
  const refuse: Refuse = (message) => source.invalid([key], `${key}: ${path} ${message}`);
  return readChecked(source, path, MAX_BYTES, refuse).bytes;
}

/** Every operation hashes the variants' files, and they are small, so it reads at once. */
function readChecked(
  source: VariantSource,
  path: string,
  maxBytes: number,
  refuse: Refuse,
): CodeFile {
  const [file] = realPaths([join(source.folder, path)]);
  const stats = file === undefined ? undefined : statSync(file);
  if (file === undefined || !stats?.isFile()) {
    throw refuse(`is not a file, seen from ${posix.dirname(source.path)}/`);
  }
  const forbidden = forbiddenFolders(source.workspace).find((folder) => isWithin(folder, file));
  if (forbidden) throw refuse(`reaches into ${forbidden}, which no agent may see`);
  if (stats.size > maxBytes) throw refuse(TOO_MUCH);
  const read = { path, bytes: readFileSync(file), isExecutable: (stats.mode & 0o100) !== 0 };
  source.onRead?.({ ...read, path: posix.join(posix.dirname(source.path), path) });
  return read;
}

async function* matching(folder: string, pattern: string, refuse: Refuse): AsyncIterable<string> {
  const isLiteral = statIfPresent(join(folder, pattern)) !== undefined;
  const { base, glob } = isLiteral ? { base: pattern, glob: "" } : picomatch.scan(pattern);
  const isMatch = glob === "" ? () => true : picomatch(glob);
  const maxDepth = glob === "" || glob.includes("**") ? Infinity : glob.split("/").length;

  async function* walk(path: string, above: string[]): AsyncIterable<string> {
    await giveTurn();
    const stats = statIfPresent(join(folder, path));
    if (stats?.isFile() && isMatch(posix.relative(base, path))) yield path;
    if (!stats?.isDirectory() || above.length === maxDepth) return;
    const real = await realpath(join(folder, path));
    if (above.includes(real)) throw refuse(`holds a link that leads back to itself: ${path}`);
    for (const name of await readdir(real)) {
      if (!LEFT_BY_TOOLS.has(name)) yield* walk(posix.join(path, name), [...above, real]);
    }
  }
  yield* walk(base, []);
}
