import { spawn } from "node:child_process";
import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { makeKey } from "../../core/base/records/keys.ts";
import type { Signer } from "../../core/base/records/signing.ts";
import { packageFile } from "../../core/base/system/package-files.ts";
import { openWorkspace } from "../../core/base/workspace/workspace.ts";
import { initialiseQuickly, MAINTAINER } from "./template.ts";

export { MAINTAINER };

export interface Finished {
  status: number | null;
  stdout: string;
  stderr: string;
  /** Standard output, if it is JSON. */
  json: any;
}

export function run(
  program: string,
  args: string[],
  options: { cwd: string; env: NodeJS.ProcessEnv },
) {
  return new Promise<Finished>((resolve, reject) => {
    const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
    child.on("error", reject);
    child.on("close", (status) => resolve({ status, ...output, json: parseJson(output.stdout) }));
  });
}

function parseJson(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export type TemporaryWorkspace = Awaited<ReturnType<typeof temporaryWorkspace>>;

/**
 * A new workspace with its own repository, home folder and maintainer. It is removed when the test
 * ends. In `beforeAll`, pass `{ shared: true }` and call `cleanup` in `afterAll`.
 */
export async function temporaryWorkspace({ shared = false } = {}) {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "groundseal-test-")));
  const [root, home] = [join(folder, "workspace"), join(folder, "home")];
  const signer: Signer = { name: MAINTAINER, keyFile: join(home, "maintainer") };
  const release = await initialiseQuickly(folder);
  const workspace = await openWorkspace(root);
  const env: NodeJS.ProcessEnv = {
    ...process.env,
    HOME: home,
    XDG_CONFIG_HOME: join(home, ".config"),
    XDG_CACHE_HOME: join(home, ".cache"),
    GIT_CONFIG_GLOBAL: join(home, ".gitconfig"),
    GROUNDSEAL_KEY: signer.keyFile,
  };

  async function cleanup() {
    release();
    await workspace.close();
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  if (!shared) onTestFinished(cleanup);

  return {
    /** Holds the workspace, and has room for clones, remotes and input files. */
    folder,
    root,
    workspace,
    signer,
    env,
    cleanup,
    /** Writes a file, by its path from the workspace, and returns its full path. */
    async write(path: string, content: string | Uint8Array) {
      const file = join(root, path);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, content);
      return file;
    },
    /** Runs the built command in the workspace. */
    cli: (...args: string[]) =>
      run(process.execPath, [packageFile("dist", "cli.js"), ...args], { cwd: root, env }),
    /** Runs git in the workspace and returns what it prints. Throws if it fails. */
    async git(...args: string[]) {
      const { status, stdout, stderr } = await run("git", args, { cwd: root, env });
      if (status !== 0) throw new Error(`git ${args.join(" ")}: ${stderr}${stdout}`);
      return stdout.trimEnd();
    },
    /** Another person with a key, whom the signers file does not list. */
    async newSigner(name: string): Promise<Signer> {
      await makeKey(join(home, name), name);
      return { name, keyFile: join(home, name) };
    },
  };
}
