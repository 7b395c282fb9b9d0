import type { Hash } from "../../../schemas/primitives.ts";
import { sha256 } from "../system/hash.ts";
import { readWorkspaceText, writeWorkspaceFile, type Workspace } from "../workspace/workspace.ts";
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

/** The signature goes first, so that no crash leaves a statement without one. */
export async function writeSignedFile(
  workspace: Workspace,
  path: string,
  { text, signature }: SignedText,
): Promise<void> {
  await writeWorkspaceFile(workspace, `${path}.sig`, signature);
  await writeWorkspaceFile(workspace, path, text);
}

export function formatRecord(record: unknown): string {
  return `${JSON.stringify(record, null, 2)}\n`;
}
