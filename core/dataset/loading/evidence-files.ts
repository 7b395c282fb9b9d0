import { posix } from "node:path";
import picomatch from "picomatch";
import type { Task } from "../../../schemas/case.ts";
import type { EnvironmentFile } from "../../../schemas/environment.ts";
import { filesUnder, type FileHashes } from "../integrity/manifest.ts";
import type { Snapshot } from "../integrity/snapshot.ts";
import { unique } from "../../base/values.ts";
import { compareBytewise } from "../../base/system.ts";
import { ENVIRONMENT_FILE, FINGERPRINT_FILE } from "../../base/workspace.ts";

/** Which files an environment's patterns stand for. Paths are relative to the dataset's folder. */
export interface EvidenceFiles {
  /** The files of each table and lookup that every case sees. */
  shared: ReadonlyMap<string, readonly string[]>;
  /** The files behind each pattern of the environment and of its cases. */
  byPattern: ReadonlyMap<string, readonly string[]>;
}

/** A file that a case names is that case's alone, unless the environment names that very file. */
export function findEvidenceFiles(
  snapshot: Snapshot,
  name: string,
  definition: EnvironmentFile,
  tasks: readonly Task[],
): EvidenceFiles {
  const present = [...filesUnder(snapshot.files, `${name}/evidence`).keys()].sort(compareBytewise);
  function find(pattern: string, passedOver?: ReadonlySet<string>): string[] {
    const glob = pattern.normalize("NFC").replace(/\/+$/, "");
    if (snapshot.files.has(`${name}/${glob}`)) return [`${name}/${glob}`];
    const matches = picomatch([glob, `${glob}/**`]);
    return present.filter((path) => matches(path.slice(name.length + 1)) && !passedOver?.has(path));
  }

  const adding = tasks.filter(({ evidence }) => evidence !== undefined);
  const ofCases = unique(adding.flatMap((task) => Object.values(task.evidence ?? {}).flat()));
  const byPattern = new Map(ofCases.map((pattern) => [pattern, find(pattern)]));
  const taken = new Set([...byPattern.values()].flat());
  const shared = new Map<string, string[]>();
  for (const [table, { files }] of Object.entries({
    ...definition.lookups,
    ...definition.tables,
  })) {
    const found = files.map((pattern) => [pattern, find(pattern, taken)] as const);
    shared.set(table, unique(found.flatMap(([, paths]) => paths)));
    for (const [pattern, paths] of found) {
      if (!byPattern.has(pattern)) byPattern.set(pattern, paths);
    }
  }
  return { shared, byPattern };
}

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
