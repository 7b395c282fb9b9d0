import { posix } from "node:path";
import type { CertifiedWindow, Fingerprint } from "../../../schemas/fingerprint.ts";
import { serverFiles } from "../../dataset/server-files.ts";
import { contentKey } from "../../system/hash.ts";
import type { Server } from "./launch.ts";
import { consult } from "./view.ts";

const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|sh|php|pl|jar|dll)$/i;

/** Of a server that no manifest covers: what it says of itself and of its tools. */
export async function fingerprintOf(
  server: Server,
  window: CertifiedWindow,
): Promise<Fingerprint | undefined> {
  if (isHashed(server)) return undefined;
  const definitions = await consult(server, ({ identity, tools }) => [
    [
      "server",
      contentKey("conditions", { name: identity?.name, version: identity?.version }),
    ] as const,
    ...tools.map((tool) => [`tool ${tool.name}`, contentKey("conditions", tool)] as const),
  ]);
  return { version: 1, window, relations: [], definitions: Object.fromEntries(definitions) };
}

/** Whether the program, or the first script that it is given, is among the environment's files. */
function isHashed({ snapshot, environment, settings }: Server): boolean {
  const files = serverFiles(snapshot, environment, settings);
  const [program = "", ...given] = settings.command;
  return [program, given.find((word) => SCRIPT.test(word)) ?? ""].some((word) =>
    files.has(posix.normalize(word)),
  );
}
