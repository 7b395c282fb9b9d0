import { resolve } from "node:path";
import { GroundsealError } from "../errors.ts";
import { askGit, git, gitFailed, tryGit } from "./run-git.ts";

/** The repository that holds a workspace. Paths given to git are relative to `top`. */
export interface Repository {
  readonly top: string;
  /** From `top` to the workspace: empty, or ending in a slash. */
  readonly prefix: string;
}

export async function findRepository(folder: string): Promise<Repository | undefined> {
  const args = ["rev-parse", "--show-toplevel", "--show-prefix"];
  const { status, stdout, stderr } = await tryGit(folder, args, { env: { LC_ALL: "C" } });
  if (stderr.includes("not a git repository")) return undefined;
  if (status !== 0) throw gitFailed(args, stderr);
  const [top = "", prefix = ""] = stdout.split("\n");
  return { top, prefix };
}

export async function openRepository(folder: string): Promise<Repository> {
  const repository = await findRepository(folder);
  if (repository) return repository;
  throw new GroundsealError(
    "not-found",
    `${folder} is not in a git repository.`,
    "Work in a clone, or make a repository with `groundseal init`.",
  );
}

export function readConfig(folder: string, key: string): Promise<string | undefined> {
  return askGit(folder, ["config", "--get", key]);
}

/** The commit that a reference names, if it exists. */
export function commitOf({ top }: Repository, reference: string): Promise<string | undefined> {
  return askGit(top, ["rev-parse", "--quiet", "--verify", `${reference}^{commit}`]);
}

export async function isAncestor(
  { top }: Repository,
  commit: string,
  of: string,
): Promise<boolean> {
  return (await askGit(top, ["merge-base", "--is-ancestor", commit, of])) !== undefined;
}

/** Where files of git's own lie, such as `index`. Linked work trees share only some of them. */
export async function gitFiles({ top }: Repository, names: readonly string[]): Promise<string[]> {
  const paths = await git(top, ["rev-parse", ...names.flatMap((name) => ["--git-path", name])]);
  return paths.split("\n").map((path) => resolve(top, path));
}

/** A workspace's path as an argument that git does not read as a pattern. */
export function literalPath({ prefix }: Repository, path: string): string {
  return `:(literal)${prefix}${path}`;
}

/** Variables that let git commit as `email` where it has been given no identity of its own. */
export async function identityFallback(
  folder: string,
  email: string,
): Promise<Record<string, string>> {
  const settings = await Promise.all(
    ["user.name", "user.email"].map((key) => readConfig(folder, key)),
  );
  const missing = ["NAME", "EMAIL"].filter((_, index) => !settings[index]);
  const names = missing.flatMap((part) => [`GIT_AUTHOR_${part}`, `GIT_COMMITTER_${part}`]);
  return Object.fromEntries(names.map((name) => [name, process.env[name] || email]));
}
