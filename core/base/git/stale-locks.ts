// git locks a file by making NAME.lock, and a killed git leaves that behind for good.
import { existsSync } from "node:fs";
import { rm, stat } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readTextIfPresent, unlessMissing, writeAtomically } from "../system/files.ts";
import { gitFiles, type Repository } from "./repository.ts";

/** `git commit` holds the index's lock while its editor is open, so only one this soon after the note is ours. */
const START_MILLISECONDS = 10_000;
/** A git whose parent was killed may still be running, and gets this long to finish. */
const GRACE_MILLISECONDS = 3000;
const POLL_MILLISECONDS = 50;

/** Runs a git command, with a note on disk of the locks that it is about to take. */
export async function withNotedLocks<Result>(
  repository: Repository,
  note: string,
  lockedFiles: readonly string[],
  command: () => Promise<Result>,
): Promise<Result> {
  const locks = (await gitFiles(repository, lockedFiles)).map((file) => `${file}.lock`);
  await writeAtomically(note, locks.filter((lock) => !existsSync(lock)).join("\n"), dirname(note));
  try {
    return await command();
  } finally {
    await rm(note, { force: true });
  }
}

/** Removes the locks of a command that was killed, and nobody else's. */
export async function removeNotedLocks(note: string): Promise<void> {
  const noted = await unlessMissing(stat(note));
  if (!noted) return;
  const isOurs = async (lock: string): Promise<boolean> => {
    const status = await unlessMissing(stat(lock));
    if (!status) return false;
    return basename(lock) !== "index.lock" || status.mtimeMs <= noted.mtimeMs + START_MILLISECONDS;
  };
  const deadline = Date.now() + GRACE_MILLISECONDS;
  for (const lock of ((await readTextIfPresent(note)) ?? "").split("\n")) {
    if (!lock.endsWith(".lock")) continue;
    while (Date.now() < deadline && (await isOurs(lock))) await sleep(POLL_MILLISECONDS);
    if (await isOurs(lock)) await rm(lock, { force: true });
  }
  await rm(note);
}
