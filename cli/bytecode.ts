// Compiling its code is much of a short command's time, so the build keeps V8's bytecode for each chunk.
import { hash } from "node:crypto";
import { Script } from "node:vm";

export const BYTECODE_FOLDER = "bytecode";

/** V8 refuses another version's bytecode by itself, but tells two sources apart only by their length. */
export function bytecodeName(source: Buffer): string {
  return `${hash("sha256", source)}-${process.versions.v8}`;
}

/** A CommonJS chunk as a function. Without bytecode that fits, V8 compiles it as usual. */
export function chunkScript(source: Buffer, filename: string, cachedData?: Buffer): Script {
  const code = `(function (exports, require, module, __filename, __dirname) {${source.toString()}\n})`;
  return new Script(code, { filename, cachedData });
}
