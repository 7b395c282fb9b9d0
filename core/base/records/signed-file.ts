import { existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Hash } from "../../../schemas/primitives.ts";
import { readTextIfPresent, writeAtomically } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import {
  readWorkspaceText,
  scratchFolder,
  writeWorkspaceFile,
  type Workspace,
} from "../workspace/workspace.ts";
import type { SignedText } from "./ssh.ts";

export interface SignedFile extends SignedText {
  /** The hash of its text: how other statements name it. */
  id: Hash;
  path: string;
}

export async function readSignedFile(workspace: Workspace, path: string): Promise<SignedFile> {
  const [text, signature] = await Promise.all([
    readWorkspaceText(workspace, path),
    readWorkspaceText(workspace, `${path}.sig`),
  ]);
  return { id: sha256(text), path, text, signature };
}

/**
 * The signature goes first, so that no crash leaves a statement without one. The statement is on
 * the disk by then and only has to be renamed. If a kill comes even between the two, a note lets
 * the next signing remove the signature that was left.
 */
export async function writeSignedFile(
  workspace: Workspace,
  path: string,
  { text, signature }: SignedText,
): Promise<void> {
  const { root, stateFolder } = workspace;
  const [note, staged] = [
    join(stateFolder, "signing", "path"),
    join(stateFolder, "signing", "text"),
  ];
  const { withLock } = await import("../system/file-lock.ts");
  await withLock(join(stateFolder, "locks", "signing"), async () => {
    await removeLoneSignature(root, note);
    await writeAtomically(staged, text, scratchFolder(workspace));
    await writeAtomically(note, path, scratchFolder(workspace));
    try {
      await writeWorkspaceFile(workspace, `${path}.sig`, signature);
      await rename(staged, join(root, path));
      workspace.readings?.clear();
    } finally {
      await removeLoneSignature(root, note);
    }
  });
}

async function removeLoneSignature(root: string, note: string): Promise<void> {
  const path = await readTextIfPresent(note);
  if (path === undefined) return;
  if (!existsSync(join(root, path))) await rm(join(root, `${path}.sig`), { force: true });
  await rm(note);
}

export function formatRecord(record: unknown): string {
  return `${JSON.stringify(record, null, 2)}\n`;
}
