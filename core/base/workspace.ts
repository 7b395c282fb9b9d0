// A workspace: its layout, its settings, its text and YAML files, and its git repository.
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
export { schemaComment, writeEditorSchemas } from "./workspace/editor-schemas.ts";
export { decoderFor, decodeText, encodeLike, markedEncoding } from "./workspace/encoding.ts";
export {
  checkName,
  datasetPath,
  definitionPath,
  ENVIRONMENT_FILE,
  FINGERPRINT_FILE,
  JUDGE_RECORDS_FOLDER,
  judgePath,
  judgeRecordsPath,
  JUDGES_FOLDER,
  listDatasets,
  noSuchDataset,
  PLAN_FILE,
  planPath,
  recordsPath,
  SETTINGS_FILE,
  SIGNERS_FILE,
  tagName,
} from "./workspace/layout.ts";
export { openMemo } from "./workspace/memo.ts";
export { fillingCache, forgetting, recall, remembering } from "./workspace/memory.ts";
export { readingOnce, readOnce } from "./workspace/read-once.ts";
export { readSettings } from "./workspace/settings.ts";
export {
  hasLocalStore,
  homeOf,
  ID_FILE,
  openLocalStore,
  openWorkspace,
  readWorkspaceFile,
  readWorkspaceText,
  scratchFolder,
  STATE_FOLDER,
  storeUrl,
  withDatasetLock,
  workspaceAt,
  writeWorkspaceFile,
  type Workspace,
} from "./workspace/workspace.ts";
export {
  lineOf,
  NOT_UNICODE,
  parseYamlFile,
  parseYamlText,
  readYamlFile,
  validateYaml,
  type Parsed,
} from "./workspace/yaml-file.ts";
