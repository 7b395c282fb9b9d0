import { stat } from "node:fs/promises";
import { dirname, join, resolve, sep } from "node:path";
import { GroundsealError } from "../../base/errors.ts";
import { unlessMissing, writeAtomically } from "../../base/system.ts";
import { STATE_FOLDER, type Workspace } from "../../base/workspace.ts";

const WRITE_LENGTH = 2 ** 16;

/** A file in one of these would void a pin, or take the place of a record or the store. */
const GUARDED_FOLDERS = ["datasets", "certifications", STATE_FOLDER];

/** Writes the file whole or not at all. */
export async function writeOutput(
  workspace: Workspace,
  file: string,
  text: AsyncIterable<string> | Iterable<string>,
): Promise<void> {
  await requireWritable(workspace, file);
  await writeAtomically(file, inLargePieces(text), dirname(file));
}

export async function requireWritable(workspace: Workspace, file: string): Promise<void> {
  const refuse = (why: string): GroundsealError =>
    new GroundsealError("usage", `${file} ${why}.`, "Name another file after --output.");
  const guarded = GUARDED_FOLDERS.find((folder) =>
    resolve(file).startsWith(join(workspace.root, folder, sep)),
  );
  if (guarded) throw refuse(`is in ${guarded}/, which is no place for an export`);
  if ((await unlessMissing(stat(file)))?.isFile() === false) throw refuse("is a folder or device");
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
