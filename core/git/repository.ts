import { resolve } from "node:path";
import { simpleGit } from "simple-git";
import { GroundsealError, messageOf } from "../errors.ts";

export interface GitCall {
  input?: string | Buffer;
  env?: Record<string, string>;
}

export interface GitResult {
  status: number;
  stdout: string;
  stderr: string;
}

/** The repository that holds a workspace. Paths given to git are relative to `top`. */
export interface Repository {
  readonly top: string;
  /** From `top` to the workspace: empty, or ending in a slash. */
  readonly prefix: string;
}

/** What a hook or an alias leaves behind to aim git at its own repository, and what we never need. */
const NOT_INHERITED =
  /^(GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|PREFIX|CONFIG_PARAMETERS|\w+_PATHSPECS)|EDITOR|VISUAL|PAGER|PREFIX)$/i;

/** simple-git wants to be told of every setting that is written through it. */
const WRITTEN_SETTINGS = ["gpg.format", "user.signingkey", "merge.groundseal.driver"];

/** The person's own settings, such as GIT_SSH_COMMAND, hold here as they do in their shell. */
export function gitEnvironment(): Record<string, string> {
  const inherited = Object.entries(process.env).flatMap(([name, value]): [string, string][] =>
    value === undefined || NOT_INHERITED.test(name) ? [] : [[name, value]],
  );
  return { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: "0" };
}

/** Runs git in a folder. Its exit status is a result. */
export async function tryGit(
  folder: string,
  args: string[],
  call: GitCall = {},
): Promise<GitResult> {
  const env = { ...gitEnvironment(), ...call.env };
  const result = { status: 0, stderr: "" };
  const client = simpleGit({
    baseDir: folder,
    allowEnvironment: Object.keys(env),
    allowConfig: [
      ...WRITTEN_SETTINGS,
      ...Object.entries(env).flatMap(([name, key]) =>
        name.startsWith("GIT_CONFIG_KEY_") ? [key] : [],
      ),
    ],
    // Waiting for `exit` alone could cut a long output short.
    completion: { onClose: true, onExit: false },
    input: () => call.input,
    errors: (error, { exitCode, stdErr }) => {
      result.status = exitCode;
      result.stderr = Buffer.concat(stdErr).toString().trim();
      return exitCode > 0 ? undefined : error;
    },
  });
  try {
    const stdout = await client.env(env).raw(args);
    return { ...result, stdout };
  } catch (error) {
    if (!messageOf(error).includes("ENOENT")) throw gitFailed(args, messageOf(error));
    throw new GroundsealError(
      "tool-missing",
      "git is not installed, or not on PATH.",
      "Install it. `groundseal doctor` lists what is needed.",
    );
  }
}

/** What git prints, without the final line break. Throws if it fails. */
export async function git(folder: string, args: string[], call?: GitCall): Promise<string> {
  const { status, stdout, stderr } = await tryGit(folder, args, call);
  if (status !== 0) throw gitFailed(args, stderr);
  return stdout.replace(/\n$/, "");
}

/** For a question whose answer may be "there is none", which git gives as status 1. */
export async function askGit(
  folder: string,
  args: string[],
  call?: GitCall,
): Promise<string | undefined> {
  const { status, stdout, stderr } = await tryGit(folder, args, call);
  if (status === 1) return undefined;
  if (status !== 0) throw gitFailed(args, stderr);
  return stdout.replace(/\n$/, "");
}

export function gitFailed(args: string[], cause: string): GroundsealError {
  return new GroundsealError(
    "git-failed",
    `git ${args[0] ?? ""} failed: ${cause}`,
    "Put right what git reports, then repeat the command.",
  );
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

/** Where a file of git's own lies, such as `index`. Linked work trees share only some of them. */
export async function gitFile({ top }: Repository, name: string): Promise<string> {
  return resolve(top, await git(top, ["rev-parse", "--git-path", name]));
}

/** A workspace's path as an argument that git does not read as a pattern. */
export function literalPath({ prefix }: Repository, path: string): string {
  return `:(literal)${prefix}${path}`;
}

/** The input of a command that was given `-z`. */
export function asFields(fields: readonly string[]): string {
  return fields.map((field) => `${field}\0`).join("");
}

/** The fields of output that was asked for with `-z`. */
export function fieldsOf(output = ""): string[] {
  return output.split("\0").slice(0, -1);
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
