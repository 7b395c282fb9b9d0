import type { Log } from "../format.ts";
import { logText } from "./log-text.ts";

/** Whether a value ends on the first line and something else follows. No record is held in memory. */
export async function isJsonLines(log: Log): Promise<boolean> {
  let seam = "";
  for await (const chunk of (await logText(log)).chunks) {
    const text = (seam + chunk.toString("latin1")).trimStart();
    const end = text.indexOf("\n");
    const next = end < 0 ? "" : text.slice(end).trimStart().charAt(0);
    // Within one JSON value, a closing bracket is followed only by a comma or another one.
    if (next !== "") return /^[\]}][^,\]}]$/.test(text.slice(0, end).trimEnd().slice(-1) + next);
    seam = text.trimEnd().slice(-1) + (end < 0 ? "" : "\n");
  }
  return false;
}
