import { basename, dirname, extname, join, resolve, sep } from "node:path";
import { realpath, stat } from "node:fs/promises";
import { GroundsealError } from "../../base/errors.ts";
import { unlessMissing, writeAtomically } from "../../base/system.ts";
import { STATE_FOLDER, type Workspace } from "../../base/workspace.ts";

const WRITE_LENGTH = 2 ** 16;

/** A file in one of these would void a pin, or take the place of a record or the store. */
const GUARDED_FOLDERS = {
  "--output": ["datasets", "certifications", STATE_FOLDER],
  "--html": ["datasets", "certifications"],
};

export function formatByEnding<Format>(file: string, endings: Record<string, Format>): Format {
  const format = endings[extname(file).toLowerCase()];
  if (format) return format;
  throw new GroundsealError(
    "usage",
    `The ending of ${file} names no format.`,
    `End it in one of ${Object.keys(endings).join(", ")}, or add --format.`,
  );
}

/** Writes the file whole or not at all. */
export function writeOutput(
  workspace: Workspace,
  file: string,
  text: AsyncIterable<string> | Iterable<string>,
): Promise<void> {
  return writeBytes(workspace, file, inLargePieces(text));
}

export async function writeBytes(
  workspace: Workspace,
  file: string,
  bytes: AsyncIterable<Uint8Array>,
): Promise<void> {
  await requireWritable(workspace, file);
  await writeAtomically(file, bytes, dirname(file));
}

export async function requireWritable(
  { root }: Workspace,
  file: string,
  flag: keyof typeof GUARDED_FOLDERS = "--output",
): Promise<void> {
  const hint = `Name another file after ${flag}.`;
  if (file === "" || file.endsWith(sep) || (await unlessMissing(stat(file)))?.isFile() === false) {
    throw new GroundsealError("usage", `${flag} needs a file, and "${file}" is not one.`, hint);
  }
  const [folder, realRoot] = [await unlessMissing(realpath(dirname(file))), await realpath(root)];
  const isIn = (name: string): boolean =>
    resolve(file).startsWith(join(root, name, sep)) ||
    resolve(folder ?? dirname(file), basename(file)).startsWith(join(realRoot, name, sep));
  const guarded = GUARDED_FOLDERS[flag].find(isIn);
  if (!guarded) return;
  const message = `${file} is in ${guarded}/, where it could void a pin or replace a record.`;
  throw new GroundsealError("usage", message, hint);
}

export async function* inLargePieces(
  text: AsyncIterable<string> | Iterable<string>,
): AsyncGenerator<Buffer> {
  let waiting = "";
  for await (const piece of text) {
    waiting += piece;
    if (waiting.length < WRITE_LENGTH) continue;
    yield Buffer.from(waiting);
    waiting = "";
  }
  yield Buffer.from(waiting);
}
