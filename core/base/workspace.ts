// A workspace: opening it, its settings, and reading and writing its files.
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
