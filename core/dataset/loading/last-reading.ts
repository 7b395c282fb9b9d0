import type { Hash } from "../../../schemas/primitives.ts";
import { sha256 } from "../../base/data.ts";
import { PLAN_FILE } from "../../base/workspace.ts";
import type { Snapshot } from "../integrity/snapshot.ts";
import type { CaseFile } from "./case-files.ts";
import type { PlacedCase } from "./dataset.ts";

/** What reading an environment found, so that the next reading parses only what has changed. */
export interface EnvironmentReading {
  surroundings: Hash;
  /** By path. */
  files: Map<string, { hash: Hash | undefined; file: CaseFile }>;
  placed: readonly PlacedCase[];
}

/** By environment. It lives in one process, and holds only what was parsed from checked bytes. */
export type LastReading = Map<string, EnvironmentReading>;

/** An empty reading, and the last one if it was made in the same surroundings. */
export function beginReading(
  last: LastReading,
  snapshot: Snapshot,
  environment: string,
): { reading: EnvironmentReading; earlier: EnvironmentReading | undefined } {
  const surroundings = surroundingsOf(snapshot, environment);
  const earlier = last.get(environment);
  return {
    reading: { surroundings, files: new Map(), placed: [] },
    earlier: earlier?.surroundings === surroundings ? earlier : undefined,
  };
}

/** Names all that an environment's cases are set in: the plan, and its files that hold no case. */
export function surroundingsOf({ files }: Snapshot, environment: string): Hash {
  const [own, cases] = [`${environment}/`, `${environment}/cases/`];
  const others = [...files].filter(
    ([path]) => path === PLAN_FILE || (path.startsWith(own) && !path.startsWith(cases)),
  );
  return sha256(JSON.stringify(others.map(([path, hash]) => `${hash} ${path}`).sort()));
}
