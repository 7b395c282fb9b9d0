// The command's first file. It loads main.ts and the chunks behind it, each from its bytecode.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { BYTECODE_FOLDER, bytecodeName, chunkScript } from "./bytecode.ts";

interface Chunk {
  exports: unknown;
}

const DIST = dirname(fileURLToPath(import.meta.url));
const requirePackage = createRequire(import.meta.url);
const chunks = new Map<string, Chunk>();

function load(specifier: string): unknown {
  if (!specifier.startsWith("./")) return requirePackage(specifier);
  return (chunks.get(specifier) ?? run(specifier)).exports;
}

function run(specifier: string): Chunk {
  const file = join(DIST, specifier);
  const source = readFileSync(file);
  const compiled = join(DIST, BYTECODE_FOLDER, bytecodeName(source));
  const script = chunkScript(
    source,
    file,
    existsSync(compiled) ? readFileSync(compiled) : undefined,
  );
  const body = script.runInThisContext() as (...given: unknown[]) => void;
  const chunk = { exports: {} };
  chunks.set(specifier, chunk);
  try {
    body(chunk.exports, load, chunk, file, DIST);
    return chunk;
  } catch (error) {
    // As in Node, a chunk that lacks an optional package fails each time, and is never half loaded.
    chunks.delete(specifier);
    throw error;
  }
}

load("./main.js");
