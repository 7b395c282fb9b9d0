import { cp, readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { GroundsealError } from "../errors.ts";
import { git } from "../git/repository.ts";
import { makeKey } from "../records/keys.ts";
import type { Signer } from "../records/signing.ts";
import type { ResolutionRequest } from "../resolving/request.ts";
import { unlessMissing } from "../system/files.ts";
import { packageFile } from "../system/package-files.ts";
import { datasetPath } from "../workspace/layout.ts";
import { openWorkspace, STATE_FOLDER, type Workspace } from "../workspace/workspace.ts";
import { initWorkspace } from "./init.ts";

export const EXAMPLE = "triage";

/** The example's one wrong key, and the resolution that corrects it. */
export const WRONG_KEY: ResolutionRequest = {
  case: "lsass-dump",
  action: "correct",
  value: "malicious",
  reason: "A session from a new outside address dumped LSASS through comsvcs.dll.",
  sources: ["https://attack.mitre.org/techniques/T1003/001/"],
};

const SIGNER = "example@example.com";
const NOTE = "Signed with a throwaway example key. No person reviewed this.";

/** Copies the example into a new workspace, with a key that is good for nothing else. */
export async function copyExample(
  folder: string,
): Promise<{ workspace: Workspace; signer: Signer }> {
  const root = resolve(folder);
  if ((await unlessMissing(readdir(root)))?.length) {
    throw new GroundsealError(
      "invalid-input",
      `${root} is not empty, and the demo makes a new workspace.`,
      "Name a new folder, or none for a temporary one.",
    );
  }
  const keyFile = join(root, STATE_FOLDER, "example-key");
  await makeKey(keyFile, SIGNER);
  await initWorkspace(root, { key: keyFile, email: SIGNER, ownRepository: true });
  // So that later commands in the copy sign with it too.
  await git(root, ["config", "gpg.format", "ssh"]);
  await git(root, ["config", "user.signingkey", keyFile]);
  for (const path of [datasetPath(EXAMPLE), "variants"]) {
    await cp(packageFile(path), join(root, path), { recursive: true });
  }

  const workspace = await openWorkspace(root);
  return { workspace, signer: { name: SIGNER, keyFile, note: NOTE } };
}
