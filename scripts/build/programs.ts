import { chmod, mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "rolldown";
import { listFolder } from "../../core/base/system/files.ts";
import { sha256 } from "../../core/base/system/hash.ts";
import { packageFile } from "../../core/base/system/package-files.ts";
import { inlinedLicences, isExternal } from "./inlined.ts";

export interface Entry {
  name: string;
  source: string;
  isCommand: boolean;
}

const DIST = packageFile("dist");
/** As core/base/system/code-identity.ts has it. */
const BUNDLE_PLACEHOLDER = "the hash of the bundle";
const CHUNK_NAME = /-[A-Z\d]{8}\.js$/i;

/**
 * Each lazy import becomes a chunk, so a command loads only what it uses. Chunks are CommonJS,
 * which Node loads in a fraction of the time that it takes over as many ES modules.
 */
export async function buildPrograms(entries: Entry[]): Promise<void> {
  const { output } = await build({
    cwd: packageFile(),
    input: Object.fromEntries(entries.map(({ name, source }) => [name, source])),
    platform: "node",
    external: isExternal,
    // So that an import through an entry file loads the one file that it needs, and not the area.
    treeshake: { moduleSideEffects: [{ test: /[\\/]core[\\/]/, sideEffects: false }] },
    transform: { target: "node20.19" },
    output: {
      format: "cjs",
      strict: true,
      dynamicImportInCjs: false,
      hashCharacters: "base36",
      comments: { legal: true, annotation: false, jsdoc: false },
    },
    write: false,
  });

  const chunks = output.filter((file) => file.type === "chunk");
  const commands = entries.filter((entry) => entry.isCommand).map(({ name }) => `${name}.js`);
  await mkdir(DIST, { recursive: true });
  await writeFile(join(DIST, "package.json"), '{ "type": "commonjs" }\n');
  const bundleHash = sha256(chunks.map(({ code }) => sha256(code)).join());
  for (const { fileName, code: unnamed } of chunks) {
    const code = unnamed.replaceAll(BUNDLE_PLACEHOLDER, bundleHash);
    if (commands.includes(fileName)) await writeCommand(join(DIST, fileName), code);
    else await writeFile(join(DIST, fileName), code);
  }
  const licences = await inlinedLicences(chunks.flatMap(({ moduleIds }) => moduleIds));
  await writeFile(join(DIST, "third-party-licences.txt"), licences);
  await removeOldChunks(new Set(chunks.map(({ fileName }) => fileName)));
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
