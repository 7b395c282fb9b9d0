import { randomUUID } from "node:crypto";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { GroundsealError, systemCodeOf } from "../../core/base/errors.ts";

const LOOK_MILLISECONDS = 1000;
const PROBE_BYTES = 64 * 1024;

/**
 * Ends only when `signal` fires, or with an error once the disk is full. The local server then
 * retries for ever, and tells its clients nothing of the cause.
 */
export async function watchDisk(stateFolder: string, signal: AbortSignal): Promise<never> {
  do await sleep(LOOK_MILLISECONDS, undefined, { signal });
  while (await hasRoom(join(stateFolder, "temporal")));
  throw new GroundsealError(
    "io-failed",
    `There is no space left on the disk that holds ${stateFolder}.`,
    "Make room, then take the work up again with `groundseal start`. Finished work is kept.",
  );
}

/** By writing, since the free space that a disk reports leaves out quotas and reserves. */
async function hasRoom(folder: string): Promise<boolean> {
  const probe = join(folder, randomUUID());
  try {
    await writeFile(probe, Buffer.alloc(PROBE_BYTES));
    return true;
  } catch (error) {
    return !["ENOSPC", "EDQUOT"].includes(systemCodeOf(error) ?? "");
  } finally {
    await rm(probe, { force: true });
  }
}
