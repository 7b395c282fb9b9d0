// Files, locks, programs and logs.
export { isLocked, tryLock, waitForLock, withLock, type Lock } from "./system/file-lock.ts";
export {
  compareBytewise,
  isFolder,
  listFolder,
  readTextIfPresent,
  statIfPresent,
  unlessMissing,
  writeAtomically,
} from "./system/files.ts";
export { openLog, type Logger } from "./system/log.ts";
export { packageFile, packageVersion } from "./system/package-files.ts";
export { runProgram } from "./system/program.ts";
export { makeIgnoredFolder, readOrMakeSecretKey, readSecretKey } from "./system/secret-key.ts";
export { openSqlite, type SqliteFile } from "./system/sqlite.ts";
export { readBounded } from "./system/streams.ts";
export { userCacheFolder } from "./system/user-folders.ts";
export { atOnce, giveTurn, inTurns, mapInTurns, type Steps } from "./system/turns.ts";
