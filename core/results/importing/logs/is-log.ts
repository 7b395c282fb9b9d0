import { GroundsealError } from "../../../base/errors.ts";
import { isFolder } from "../../../base/system.ts";
import { fileLog } from "../../traces/find-logs.ts";
import { detectFormat } from "../../traces/formats/index.ts";
import { logHead } from "../../traces/formats/json/log-text.ts";
import { readRows } from "../../../base/reading.ts";

/** Whether a path holds harnesses' logs. A table of answers stays one, whatever else its rows hold. */
export async function isLog(file: string): Promise<boolean> {
  if (await isFolder(file)) return true;
  const format = await fileLog(file).then(detectFormat).catch(unreadable);
  if (!format) return false;
  if (format === "messages") return !(await hasColumns(file, ["output"]).catch(unreadable));
  // Records of the other formats may have an `output` of their own, and be too large to try as rows.
  const head = (await logHead(await fileLog(file))).toString();
  if (!/variant/i.test(head)) return true;
  return !(await hasColumns(file, ["variant", "output"]).catch(unreadable));
}

async function hasColumns(file: string, columns: readonly string[]): Promise<boolean> {
  for await (const entry of readRows(file, { columns })) {
    if (entry.kind === "problem") return false;
    if (entry.kind === "row") return columns.every((name) => entry.cells.value(name));
  }
  return false;
}

/** The reader that gets the file says what is wrong with it. */
function unreadable(error: unknown): false {
  if (error instanceof GroundsealError) return false;
  throw error;
}
