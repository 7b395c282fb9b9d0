import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { GroundsealError, systemCodeOf } from "../../base/errors.ts";
import type { Log } from "./formats/format.ts";

/** A file as a log. One that is still growing is read up to the size that it has now. */
export async function fileLog(path: string): Promise<Log> {
  const status = await stat(path).catch((error: unknown) => {
    if (systemCodeOf(error) !== "ENOENT") throw error;
    throw new GroundsealError("not-found", `${path} does not exist.`, "Check the path.");
  });
  if (!status.isFile()) {
    throw new GroundsealError("invalid-input", `${path} is not a file.`, "Name the log itself.");
  }
  return {
    name: path,
    size: status.size,
    async *read(start = 0, end = status.size) {
      const last = Math.min(end, status.size) - 1;
      if (start <= last)
        yield* createReadStream(path, { start, end: last, highWaterMark: 2 ** 18 });
    },
  };
}
