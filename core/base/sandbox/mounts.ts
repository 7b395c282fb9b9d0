import { realpath, stat } from "node:fs/promises";
import { homedir, hostname } from "node:os";
import { dirname, isAbsolute, join, posix, relative, resolve, sep } from "node:path";
import { realpathSync } from "node:fs";
import { readTextIfPresent, unlessMissing } from "../system/files.ts";
import { homeOf, type Workspace } from "../workspace/workspace.ts";
import { userConfigFolder } from "../system/user-folders.ts";

/** Something that a command may read, at the path where it lies. */
export interface Mount {
  path: string;
  /** With links resolved. */
  real: string;
  /** Where it shows among the run's files, if the variant named it by a relative path. */
  link?: string;
  /** Goes on PATH. */
  programs?: string;
}

/** The file that lists the mounts. */
interface MountingFile {
  workspace: Workspace;
  /** The folder that its paths are relative to. */
  folder: string;
  /** An error that names the line of the value at `place`. */
  invalid(place: PropertyKey[], message: string): Error;
}

/** Resolved only to run, so that a machine without them can still tell the variant's hash. */
export async function resolveMounts(
  declarer: MountingFile,
  declared: readonly string[],
): Promise<Mount[]> {
  // Mounts do not travel in a kit: they are looked for from the worker's own folder.
  const workspace = homeOf(declarer.workspace);
  const folder = join(workspace.root, relative(declarer.workspace.root, declarer.folder));
  const source = { ...declarer, workspace, folder };
  const lack = declarer.workspace.home
    ? (path: string) => `does not exist on the worker ${hostname()}, at ${path}`
    : () => "does not exist";
  const mounts: Mount[] = [];
  for (const [index, written] of declared.entries()) {
    const refuse = (message: string): Error =>
      source.invalid(["mounts", index], `mounts: ${written} ${message}`);
    const expanded = written.replace(/^~(?=\/|$)/, homedir());
    const path = resolve(source.folder, expanded);
    const real = await unlessMissing(realpath(path));
    if (real === undefined) throw refuse(lack(path));
    if (isPrivate(source, real)) throw refuse("is out of every agent's reach; name what it needs");
    const programs = (await stat(real)).isDirectory() ? join(path, "bin") : dirname(path);
    const link = isAbsolute(expanded) ? undefined : posix.normalize(written).replace(/\/$/, "");
    const interpreter = await interpreterOf(real);
    mounts.push({ path, real, link, programs });
    if (interpreter && !isPrivate(source, interpreter.real)) mounts.push(interpreter);
  }
  return mounts;
}

function isPrivate({ workspace, folder }: MountingFile, real: string): boolean {
  const wholes = realPaths(["/", homedir(), workspace.root, folder]);
  return wholes.includes(real) || forbiddenFolders(workspace).some((it) => isWithin(it, real));
}

/** A virtualenv only links to its Python, which pyenv and uv keep in the home folder. */
async function interpreterOf(folder: string): Promise<Mount | undefined> {
  const configuration = await readTextIfPresent(join(folder, "pyvenv.cfg"));
  const programs = /^home *= *(.+?)\s*$/m.exec(configuration ?? "")?.[1];
  if (programs === undefined) return undefined;
  const [python] = realPaths([join(folder, "bin", "python")]);
  if (python === undefined) return undefined;
  const real = dirname(dirname(python));
  const named = dirname(programs);
  return { path: realPaths([named])[0] === real ? named : real, real };
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Those of the paths that exist, with links resolved. */
export function realPaths(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    try {
      return [realpathSync.native(path)];
    } catch {
      return [];
    }
  });
}

/** Where truth, other runs' answers and signing keys lie. No variant may ask for any of it. */
export function forbiddenFolders({ root, stateFolder }: Workspace): string[] {
  const inWorkspace = ["datasets", "certifications", ".git"].map((name) => join(root, name));
  return realPaths([...inWorkspace, stateFolder, userConfigFolder()]);
}
