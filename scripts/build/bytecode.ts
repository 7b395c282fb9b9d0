import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { BYTECODE_FOLDER, bytecodeName, chunkScript } from "../../cli/bytecode.ts";
import { writeAtomically } from "../../core/base/system/files.ts";
import { packageFile } from "../../core/base/system/package-files.ts";

const DIST = packageFile("dist");
const FOLDER = join(DIST, BYTECODE_FOLDER);
const NO_CHUNKS = ["cli.js", "workflows.js"];

/** Compiles every chunk that cli/launch.ts may load, unless an earlier build has. */
export async function buildBytecode(): Promise<void> {
  mkdirSync(FOLDER, { recursive: true });
  const earlier = new Set(readdirSync(FOLDER));
  const current = new Set<string>();
  for (const chunk of readdirSync(DIST)) {
    if (!chunk.endsWith(".js") || NO_CHUNKS.includes(chunk)) continue;
    const source = readFileSync(join(DIST, chunk));
    const name = bytecodeName(source);
    current.add(name);
    if (!earlier.has(name))
      await writeAtomically(join(FOLDER, name), compile(source, chunk), FOLDER);
  }
  for (const name of earlier) if (!current.has(name)) rmSync(join(FOLDER, name));
}

/** By default V8 leaves each function until its first call. Bytecode records the flags of its making. */
function compile(source: Buffer, file: string): Buffer {
  setFlagsFromString("--no-lazy");
  const script = chunkScript(source, file);
  setFlagsFromString("--lazy");
  return script.createCachedData();
}
