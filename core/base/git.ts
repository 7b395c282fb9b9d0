// Running git, and reading what a repository holds.
export {
  hashObjects,
  lfsTarget,
  listTree,
  streamObject,
  type HashedObject,
} from "./git/objects.ts";
export {
  commitOf,
  findRepository,
  identityFallback,
  isAncestor,
  literalPath,
  openRepository,
  readConfig,
  type Repository,
} from "./git/repository.ts";
export { asFields, askGit, fieldsOf, git, gitFailed, tryGit, type GitCall } from "./git/run-git.ts";
export { removeNotedLocks, withNotedLocks } from "./git/stale-locks.ts";
