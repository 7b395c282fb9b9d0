import { join } from "node:path";
import { destination, levels, pino, type Logger } from "pino";

export type { Logger };

/**
 * JSON logs for whoever debugs, apart from what people read: they go to a file in the state
 * folder, or to standard error when GROUNDSEAL_LOG names a level.
 */
export function openLog(stateFolder: string): Logger {
  const level = process.env.GROUNDSEAL_LOG ?? "";
  if (level in levels.values) return pino({ level }, destination({ dest: 2, sync: true }));
  const file = join(stateFolder, "logs", `${new Date().toISOString().slice(0, 10)}.jsonl`);
  return pino({ level: "info" }, destination({ dest: file, mkdir: true, sync: true }));
}
