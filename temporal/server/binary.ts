import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { promisify } from "node:util";
import { GroundsealError } from "../../core/base/errors.ts";
import { userCacheFolder } from "../../core/base/system.ts";
import type { TemporalPlace } from "../session.ts";

export interface Binary {
  source: "configured" | "cache" | "path";
  file: string;
}

export const INSTALL_HINT =
  "Install the Temporal CLI (https://docs.temporal.io/cli) and put it on PATH or in " +
  "GROUNDSEAL_TEMPORAL_BINARY, or set TEMPORAL_ADDRESS to use a server of your own.";

/** The first server in which Update-with-Start is generally available. */
const OLDEST_SERVER = "1.28.0";

export function cachedBinary(): string {
  return join(userCacheFolder(), "temporal", "temporal");
}

/** The program that the user chose. A path in the settings is relative to the workspace. */
export function configuredBinary({ stateFolder, settings }: TemporalPlace): string | undefined {
  const variable = process.env.GROUNDSEAL_TEMPORAL_BINARY;
  const name = variable || settings.binary;
  if (!name) return undefined;
  const onPath = name === basename(name) ? findOnPath(name) : undefined;
  return onPath ?? resolve(variable ? "." : dirname(stateFolder), name);
}

/** The `temporal` program, if one is already on this machine. */
export async function findBinary(place: TemporalPlace): Promise<Binary | undefined> {
  const configured = configuredBinary(place);
  if (configured) {
    if (isProgram(configured)) return { source: "configured", file: configured };
    throw new GroundsealError(
      "tool-missing",
      `The configured Temporal program ${configured} does not exist or is not executable.`,
      "Correct or remove GROUNDSEAL_TEMPORAL_BINARY, or `temporal.binary` in groundseal.yaml.",
    );
  }
  if (isProgram(cachedBinary())) return { source: "cache", file: cachedBinary() };
  const onPath = findOnPath("temporal");
  return onPath && (await isRecentEnough(onPath)) ? { source: "path", file: onPath } : undefined;
}

export function findOnPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).find(isProgram);
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

async function isRecentEnough(file: string): Promise<boolean> {
  const version = await serverVersionOf(file).catch(() => "0");
  return version.localeCompare(OLDEST_SERVER, "en", { numeric: true }) >= 0;
}

/** The version of the server inside the program. Some builds misstate the program's own. */
export async function serverVersionOf(file: string): Promise<string> {
  const running = promisify(execFile)(file, ["--version"], { timeout: 30_000 });
  const { stdout } = await running.catch(() => ({ stdout: "" }));
  const version = /\bServer (\d+\.\d+\.\d+)/i.exec(stdout)?.[1];
  if (version) return version;
  const message = `${file} is not a working Temporal CLI: --version names no server.`;
  throw new GroundsealError("tool-missing", message, INSTALL_HINT);
}
