import { randomUUID } from "node:crypto";
import { sha256 } from "./hash.ts";

/** The build puts the hash of all that it bundled in its place. */
const BUNDLE = "the hash of the bundle";

let identity: string | undefined;

/**
 * Names the code that is running, with the Node under it. Source that was not built may have been
 * edited at any time, so each of its processes has a name of its own.
 */
export function codeIdentity(): string {
  identity ??= /^[\da-f]{64}$/.test(BUNDLE)
    ? sha256(JSON.stringify([BUNDLE, process.versions]))
    : randomUUID();
  return identity;
}
