import { execFile } from "node:child_process";
import { mkdir, readdir, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { GroundsealError, messageOf } from "../../core/base/errors.ts";
import { packageFile, withLock } from "../../core/base/system.ts";
import type { TemporalOptions } from "../session.ts";
import { cachedBinary, findBinary, findOnPath, INSTALL_HINT, serverVersionOf } from "./binary.ts";

/** Puts the program somewhere under an empty folder, and returns its path. */
interface Installer {
  name: string;
  install(folder: string): Promise<string>;
}

const INSTALL_MILLISECONDS = 10 * 60_000;

export async function findOrInstallBinary(options: Omit<TemporalOptions, "log">): Promise<string> {
  const found = await findBinary(options);
  if (found) return found.file;
  const target = cachedBinary();
  await withLock(`${target}.lock`, async () => {
    if (!(await findBinary(options))) await install(target, options.onNotice);
  });
  return target;
}

export function findCondas(): string[] {
  return ["micromamba", "mamba", "conda"].flatMap((name) => findOnPath(name) ?? []);
}

/** The program takes its place in one rename, and only after it has been seen to run. */
async function install(target: string, onNotice: (message: string) => void): Promise<void> {
  const staging = join(dirname(target), "staging");
  // An installer can outlive a killed command, so no two commands use the same folder.
  const folder = join(staging, String(process.pid));
  const failures: string[] = [];
  for (const installer of [...findCondas().map(condaInstaller), sdkInstaller]) {
    onNotice(`Installing Temporal with ${installer.name} into ${dirname(target)}, once.`);
    try {
      await mkdir(folder, { recursive: true });
      const program = await installer.install(folder);
      await serverVersionOf(program);
      await rename(program, target);
      return;
    } catch (error) {
      failures.push(`  ${installer.name}: ${messageOf(error).trim().split("\n").at(-1) ?? ""}`);
    } finally {
      await rm(staging, { recursive: true, force: true, maxRetries: 3 });
    }
  }
  const message = ["Temporal is not installed, and installing it failed.", ...failures].join("\n");
  throw new GroundsealError("tool-missing", message, INSTALL_HINT);
}

function condaInstaller(conda: string): Installer {
  return {
    name: basename(conda),
    async install(folder) {
      const prefix = join(folder, "prefix");
      const source = ["--override-channels", "--channel", "conda-forge", "temporalio-cli=1"];
      await run(conda, ["create", "--yes", "--quiet", "--prefix", prefix, ...source]);
      return join(prefix, "bin", "temporal");
    },
  };
}

const sdkInstaller: Installer = {
  name: "the Temporal SDK's download",
  async install(folder) {
    await run(process.execPath, [packageFile("dist", "download-temporal.js"), folder]);
    const name = (await readdir(folder)).find((entry) => entry.startsWith("temporal"));
    if (!name) throw new Error("no program was downloaded");
    return join(folder, name);
  },
};

async function run(program: string, args: string[]): Promise<void> {
  await promisify(execFile)(program, args, { timeout: INSTALL_MILLISECONDS });
}
