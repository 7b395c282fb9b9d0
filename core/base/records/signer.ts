import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { GroundsealError } from "../errors.ts";
import { findRepository, readConfig } from "../git/repository.ts";
import { askGit } from "../git/run-git.ts";
import { writeAtomically } from "../system/files.ts";
import { sha256, shortHash } from "../system/hash.ts";
import { userCacheFolder, userConfigFolder } from "../system/user-folders.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { notAKey, parsePublicKey, readKeyText } from "./keys.ts";
import type { Signer } from "./signing.ts";

export interface SignerOptions {
  /** An SSH key file. By default GROUNDSEAL_KEY, git's SSH signing key, or the key that `init` made. */
  key?: string;
}

/** Who signs here, and with which key. */
export async function findSigner(
  workspace: Workspace,
  options: SignerOptions = {},
): Promise<Signer> {
  const [name, keyFile] = await Promise.all([
    findSignerName(workspace.root),
    findKey(workspace.root, options),
  ]);
  if (name === undefined) {
    throw new GroundsealError(
      "usage",
      "git has no user.email, which is the name that you sign under.",
      "Set it with `git config user.email you@example.com`.",
    );
  }
  if (keyFile === undefined) {
    throw new GroundsealError(
      "not-found",
      `There is no signing key: no --key, no GROUNDSEAL_KEY, no SSH signing key in git, and no ${defaultKeyFile()}.`,
      "Name one with --key, or make one with `groundseal init`.",
    );
  }
  return { name, keyFile };
}

export async function findSignerName(folder: string): Promise<string | undefined> {
  const configured = await readConfig(folder, "user.email");
  return configured || process.env.GIT_AUTHOR_EMAIL || undefined;
}

export function defaultKeyFile(): string {
  return join(userConfigFolder(), "id_ed25519");
}

/** A key that is named but unusable is an error, never a reason to sign with the next one. */
export async function findKey(folder: string, { key }: SignerOptions): Promise<string | undefined> {
  const named = key ?? (process.env.GROUNDSEAL_KEY || (await gitSigningKey(folder)));
  if (named === undefined) return existsSync(defaultKeyFile()) ? defaultKeyFile() : undefined;
  const file = resolve(named);
  const text = await readKeyText(file);
  if (text.includes("PRIVATE KEY-----")) return file;
  if (!parsePublicKey(text)) throw notAKey(file);
  // With only the public half, ssh-keygen asks the agent to sign.
  const privateHalf = file.replace(/\.pub$/, "");
  return existsSync(privateHalf) ? privateHalf : file;
}

async function gitSigningKey(folder: string): Promise<string | undefined> {
  if ((await readConfig(folder, "gpg.format")) !== "ssh") return undefined;
  const setting = await askGit(folder, ["config", "--type=path", "--get", "user.signingkey"]);
  if (!setting) return undefined;
  const literal = parsePublicKey(setting.replace(/^key::/, ""));
  if (!literal) return resolve((await findRepository(folder))?.top ?? folder, setting);

  const keys = join(userCacheFolder(), "keys");
  const file = join(keys, `${shortHash(sha256(literal))}.pub`);
  await writeAtomically(file, `${literal}\n`, keys);
  return file;
}
