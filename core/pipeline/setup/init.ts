import { randomUUID } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Initialisation } from "../../../schemas/signers.ts";
import { GroundsealError } from "../../base/errors.ts";
import { findRepository, identityFallback, readConfig } from "../../base/git/repository.ts";
import { askGit, git } from "../../base/git/run-git.ts";
import { registerMergeDriver } from "../../dataset/merging/register.ts";
import { checkSignerName, parseSigners } from "../../base/records/allowed-signers.ts";
import { makeKey, publicKeyOf } from "../../base/records/keys.ts";
import {
  defaultKeyFile,
  findKey,
  findSignerName,
  type SignerOptions,
} from "../../base/records/signer.ts";
import { readTrust } from "../../base/records/trust.ts";
import { unique } from "../../base/system/collections.ts";
import { readTextIfPresent } from "../../base/system/files.ts";
import { writeEditorSchemas } from "../../base/workspace/editor-schemas.ts";
import { ID_FILE, workspaceAt } from "../../base/workspace/workspace.ts";
import { writeStarterFiles } from "./starter-files.ts";

export interface InitOptions extends SignerOptions {
  /** Sign under this address here. It becomes the repository's user.email. */
  email?: string;
  /** Make a repository even if the folder lies inside another. */
  ownRepository?: boolean;
}

/** Makes a folder a workspace, with you as its first maintainer. Running it again changes nothing. */
export async function initWorkspace(
  folder: string,
  options: InitOptions = {},
): Promise<Initialisation> {
  const root = resolve(folder);
  const nearest = nearestFolder(root);
  const name = await maintainerName(nearest, options);
  const foundKey = await findKey(nearest, options);
  const keyFile = foundKey ?? defaultKeyFile();
  if (!foundKey) await makeKey(keyFile, name);
  const publicKey = await publicKeyOf(keyFile);

  await mkdir(root, { recursive: true });
  const madeRepository = await needsRepository(root, options);
  if (madeRepository) await makeRepository(root);
  if ((await readConfig(root, "user.email")) !== name)
    await git(root, ["config", "user.email", name]);

  const id = (await readTextIfPresent(join(root, ID_FILE)))?.trim() || randomUUID();
  const workspace = workspaceAt(root, id);
  const written = await writeStarterFiles(workspace, { name, publicKey });
  await writeEditorSchemas(workspace);
  await registerMergeDriver(root);
  if (madeRepository && written.length > 0) await commitFirst(root, written, name);

  const entries = parseSigners((await readTrust(workspace)).allowedSigners).filter(
    (entry) => entry.names.includes(name) && entry.publicKey === publicKey,
  );
  const roles = unique(entries.flatMap((entry) => entry.roles));
  return { root, id, signer: name, keyFile, roles, madeRepository, madeKey: !foundKey, written };
}

/** Settings are read from here, so that nothing is made until they are known to be usable. */
function nearestFolder(path: string): string {
  if (!existsSync(path)) return nearestFolder(dirname(path));
  if (statSync(path).isDirectory()) return path;
  throw new GroundsealError("invalid-input", `${path} is a file, not a folder.`, "Name a folder.");
}

async function maintainerName(folder: string, { email }: InitOptions): Promise<string> {
  const name = email ?? (await findSignerName(folder));
  if (name !== undefined) return checkSignerName(name);
  throw new GroundsealError(
    "usage",
    "git has no user.email, which is the name that you sign under.",
    "Add --email you@example.com, or set it with `git config --global user.email you@example.com`.",
  );
}

async function needsRepository(root: string, { ownRepository }: InitOptions): Promise<boolean> {
  const repository = await findRepository(root);
  if (!repository) return true;
  if (repository.prefix === "") return false;
  // A repository that ignores this folder would never hold its records.
  return ownRepository === true || (await askGit(root, ["check-ignore", ID_FILE])) !== undefined;
}

async function makeRepository(root: string): Promise<void> {
  const branch = (await readConfig(root, "init.defaultBranch")) || "main";
  await git(root, ["init", "--quiet", `--initial-branch=${branch}`]);
}

async function commitFirst(root: string, paths: string[], email: string): Promise<void> {
  const env = await identityFallback(root, email);
  await git(root, ["update-index", "--add", "--", ...paths]);
  const tree = await git(root, ["write-tree"]);
  const commit = await git(root, ["commit-tree", "-m", "Make a groundseal workspace", tree], {
    env,
  });
  await git(root, ["update-ref", "HEAD", commit], { env });
}
