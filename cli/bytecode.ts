// Compiling its code is much of a short command's time, so the build keeps V8's bytecode for each chunk.
import { hash } from "node:crypto";
import { Script } from "node:vm";

export const BYTECODE_FOLDER = "bytecode";

type Runtime = Pick<NodeJS.Process, "platform" | "arch" | "versions">;

/**
 * V8 checks only its own version and flags, and the source's length. A package carries its bytecode
 * to other systems and other builds of Node, where that is too little: Node may crash on it.
 */
export function bytecodeName(
  source: Buffer,
  { platform, arch, versions }: Runtime = process,
): string {
  return hash("sha256", JSON.stringify([hash("sha256", source), platform, arch, versions]));
}

/** A CommonJS chunk as a function. Without bytecode that fits, V8 compiles it as usual. */
export function chunkScript(source: Buffer, filename: string, cachedData?: Buffer): Script {
  const code = `(function (exports, require, module, __filename, __dirname) {${source.toString()}\n})`;
  return new Script(code, { filename, cachedData });
}
