import { posix } from "node:path";
import type { CertifiedWindow, Fingerprint } from "../../../schemas/fingerprint.ts";
import { serverFiles } from "../../dataset/loading/server-files.ts";
import { contentKey } from "../../base/system/hash.ts";
import { simulatorTraits } from "../../../schemas/engines/simulator.ts";
import type { Server } from "./launch.ts";
import { consult } from "./view.ts";

const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|sh|php|pl|jar|dll)$/i;

/** Of a server that no manifest covers: what it says of itself and of its tools. */
export async function fingerprintOf(
  server: Server,
  window: CertifiedWindow,
): Promise<Fingerprint | undefined> {
  if (isHashed(server)) return undefined;
  const parts = await consult(server, ({ identity, tools }): [string, unknown][] => [
    ["server", { name: identity?.name, version: identity?.version }],
    ...tools.map((tool): [string, unknown] => [`tool ${tool.name}`, tool]),
  ]);
  const hashes = parts.map(([name, part]) => [name, contentKey("conditions", part)] as const);
  return { version: 1, window, relations: [], definitions: Object.fromEntries(hashes) };
}

/** Whether the program, or else every script that it is given, is among the environment's files. */
function isHashed({ snapshot, environment, settings }: Server): boolean {
  const files = serverFiles(snapshot, environment, simulatorTraits(settings).files);
  const isOwn = (word: string): boolean => files.has(posix.normalize(word));
  const [program = "", ...given] = settings.command;
  const scripts = given.filter((word) => SCRIPT.test(word));
  return isOwn(program) || (scripts.length > 0 && scripts.every(isOwn));
}
