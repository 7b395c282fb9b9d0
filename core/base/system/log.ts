import { createRequire } from "node:module";
import { join } from "node:path";
import type { Logger } from "pino";
import type * as Pino from "pino";

export type { Logger };

const MOST_BYTES_HELD = 2 ** 20;

/**
 * JSON logs for whoever debugs, apart from what people read: they go to a file in the state
 * folder, or to standard error when GROUNDSEAL_LOG names a level.
 */
export function openLog(stateFolder: string): Logger {
  // Loaded here, since a signing command that starts no server has nothing to log.
  const { destination, levels, pino } = createRequire(import.meta.url)("pino") as typeof Pino;
  const level = process.env.GROUNDSEAL_LOG ?? "";
  if (level in levels.values) return pino({ level }, destination({ dest: 2, sync: true }));
  const file = join(stateFolder, "logs", `${new Date().toISOString().slice(0, 10)}.jsonl`);
  const stream = destination({ dest: file, mkdir: true, sync: true, maxLength: MOST_BYTES_HELD });
  // On a full disk, lines wait in memory. The work itself reports what it cannot write.
  stream.on("error", () => undefined);
  return pino({ level: "info" }, stream);
}
