import type { Log, Warn } from "../format.ts";
import { closeJson } from "./close-json.ts";
import { MAX_RECORD_BYTES, recordTooLarge } from "./limits.ts";
import { logText } from "./log-text.ts";
import { parseRecord, tryRecord } from "./parse-record.ts";

/** The whole log as one value. One that is cut off is closed after its last whole value. */
export async function jsonDocument(
  log: Log,
  warn: Warn,
): Promise<{ value: unknown; isCutOff?: true }> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of (await logText(log)).chunks) {
    size += chunk.length;
    if (size > MAX_RECORD_BYTES) throw recordTooLarge(log.name);
    parts.push(chunk);
  }
  const text = Buffer.concat(parts).toString();
  const whole = tryRecord(text, log.name);
  if (whole !== undefined) return { value: whole };
  const repaired = parseRecord(closeJson(text) ?? text, log.name);
  warn(`${log.name} is cut off. It was read as far as it goes.`);
  return { value: repaired, isCutOff: true };
}
