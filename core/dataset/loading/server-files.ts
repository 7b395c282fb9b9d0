import { posix } from "node:path";
import picomatch from "picomatch";
import { filesUnder, type FileHashes } from "../integrity/manifest.ts";
import type { Snapshot } from "../integrity/snapshot.ts";
import { ENVIRONMENT_FILE, FINGERPRINT_FILE } from "../../base/workspace.ts";

const TRUTH = /^(?:hidden|cases|briefs)\//i;
const OWN_FILES = [ENVIRONMENT_FILE, FINGERPRINT_FILE];

/** What a service is given, by its path in the environment. No pattern reaches the truth. */
export function serverFiles(
  snapshot: Snapshot,
  environment: string,
  files: readonly string[],
): FileHashes {
  const globs = files.map((pattern) => posix.normalize(pattern.normalize()).replace(/\/+$/, ""));
  const matches = picomatch(
    globs.flatMap((glob) => (glob === "." ? "**" : [glob, `${glob}/**`])),
    { dot: true },
  );
  const all = [...filesUnder(snapshot.files, environment)].map(
    ([path, hash]) => [path.slice(environment.length + 1), hash] as const,
  );
  return new Map(
    all.filter(([path]) => !OWN_FILES.includes(path) && !TRUTH.test(path) && matches(path)),
  );
}
