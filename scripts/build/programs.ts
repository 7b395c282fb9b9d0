import { chmod, mkdir, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { listFolder } from "../../core/system/files.ts";
import { packageFile } from "../../core/system/package-files.ts";
import { INLINING, inlinedLicences } from "./inlined.ts";

export interface Entry {
  name: string;
  source: string;
  isCommand: boolean;
}

const DIST = packageFile("dist");
const CHUNK_NAME = /-[A-Z\d]{8}\.js$/;

/** Each lazy import becomes a chunk, so a command loads only what it uses. */
export async function buildPrograms(entries: Entry[]): Promise<void> {
  const { outputFiles } = await build({
    absWorkingDir: packageFile(),
    entryPoints: entries.map(({ name, source }) => ({ in: source, out: name })),
    outdir: DIST,
    chunkNames: "[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    ...INLINING,
    write: false,
  });

  const commands = entries.filter((entry) => entry.isCommand).map(({ name }) => `${name}.js`);
  await mkdir(DIST, { recursive: true });
  for (const { path, text } of outputFiles) {
    if (commands.includes(basename(path))) await writeCommand(path, text);
    else await writeFile(path, text);
  }
  await writeFile(join(DIST, "third-party-licences.txt"), await inlinedLicences());
  await removeOldChunks(new Set(outputFiles.map(({ path }) => basename(path))));
}

async function writeCommand(file: string, code: string): Promise<void> {
  await writeFile(file, code.startsWith("#!") ? code : `#!/usr/bin/env node\n${code}`);
  await chmod(file, 0o755);
}

async function removeOldChunks(current: Set<string>): Promise<void> {
  for (const { name } of await listFolder(DIST)) {
    if (CHUNK_NAME.test(name) && !current.has(name)) await rm(join(DIST, name));
  }
}
