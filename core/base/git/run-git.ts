import { GitPluginError, simpleGit } from "simple-git";
import { GroundsealError, messageOf } from "../errors.ts";

export interface GitCall {
  input?: string | Buffer;
  env?: Record<string, string>;
  /** Ends git once it has printed nothing for this long. */
  silentSeconds?: number;
}

export interface GitResult {
  status: number;
  stdout: string;
  stderr: string;
  /** It was ended, after `silentSeconds`. */
  fellSilent?: boolean;
}

/** What a hook or an alias leaves behind to aim git at its own repository, and what we never need. */
const NOT_INHERITED =
  /^(GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|PREFIX|CONFIG_PARAMETERS|\w+_PATHSPECS)|EDITOR|VISUAL|PAGER|PREFIX)$/i;

const HELPER_MILLISECONDS = 2000;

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
  const { silentSeconds } = call;
  const env = { ...whileWatched(silentSeconds), ...gitEnvironment(), ...call.env };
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
    // Waiting for `exit` alone could cut a long output short. But a helper of git's may outlive it.
    completion: { onClose: true, onExit: silentSeconds ? HELPER_MILLISECONDS : false },
    timeout: silentSeconds ? { block: silentSeconds * 1000 } : undefined,
    input: () => call.input,
    errors: (error, { exitCode, stdErr }) => {
      result.status = exitCode;
      result.stderr = Buffer.concat(stdErr).toString().trim();
      return exitCode > 0 ? undefined : error;
    },
  });
  try {
    const stdout = await client.env(env).outputHandler(endWithEmptyChunk).raw(args);
    return { ...result, stdout };
  } catch (error) {
    if (error instanceof GitPluginError && error.plugin === "timeout")
      return { ...result, status: 1, stdout: "", fellSilent: true };
    if (!messageOf(error).includes("ENOENT")) throw gitFailed(args, messageOf(error));
    throw new GroundsealError(
      "tool-missing",
      "git is not installed, or not on PATH.",
      "Install it. `groundseal doctor` lists what is needed.",
    );
  }
}

/** simple-git waits 50 ms for late output from a command that gave none, even once its streams have ended. */
function endWithEmptyChunk(_command: string, stdout: NodeJS.ReadableStream): void {
  stdout.once("end", () => stdout.emit("data", Buffer.alloc(0)));
}

/** Git LFS then shows that it lives, and git's HTTP helper gives up soon after git is ended. */
function whileWatched(silentSeconds: number | undefined): Record<string, string> {
  if (silentSeconds === undefined) return {};
  return {
    GIT_LFS_FORCE_PROGRESS: "1",
    GIT_HTTP_LOW_SPEED_LIMIT: "1",
    GIT_HTTP_LOW_SPEED_TIME: String(Math.ceil(silentSeconds) + 5),
  };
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
    "Put right what git reports, then try again.",
  );
}

/** The input of a command that was given `-z`. */
export function asFields(fields: readonly string[]): string {
  return fields.map((field) => `${field}\0`).join("");
}

/** The fields of output that was asked for with `-z`. */
export function fieldsOf(output = ""): string[] {
  return output.split("\0").slice(0, -1);
}
