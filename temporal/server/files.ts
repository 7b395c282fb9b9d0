import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";

export interface ServerFiles {
  folder: string;
  database: string;
  record: string;
  output: string;
  /** Shared by every command that needs the server. */
  usersLock: string;
  /** Held while a command looks for the server, and starts one if there is none. */
  startLock: string;
  /** Held while a command finds out whether it is the last user. */
  leaveLock: string;
  /** Holds an empty file named `D@vN` for each workflow that must not be resumed. */
  overtaken: string;
}

export function serverFiles(stateFolder: string): ServerFiles {
  mkdirSync(join(stateFolder, "temporal"), { recursive: true });
  // A server is known by its database's path, which must not depend on the way to the workspace.
  const state = realpathSync.native(stateFolder);
  const folder = join(state, "temporal");
  return {
    folder,
    database: join(state, "temporal.db"),
    record: join(folder, "server.json"),
    output: join(folder, "server.log"),
    usersLock: join(folder, "users.lock"),
    startLock: join(folder, "start.lock"),
    leaveLock: join(folder, "leave.lock"),
    overtaken: join(folder, "overtaken"),
  };
}

/** Held by the one command that does a workspace's work, or shared by its standing workers. */
export function workerLockFile(stateFolder: string): string {
  return join(stateFolder, "locks", "worker");
}
