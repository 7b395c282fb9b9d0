// Running a program that is not trusted.
export { chooseLauncher } from "./sandbox/choose.ts";
export { CHECK_SECONDS, execute, executeAlone, type Execution } from "./sandbox/execute.ts";
export { findSandbox, type Sandbox } from "./sandbox/find.ts";
export type { Exit, Launched } from "./sandbox/launcher.ts";
export { forbiddenFolders, isWithin, realPaths, resolveMounts } from "./sandbox/mounts.ts";
export { fillRunFolder, withTemporaryFolder, type CodeFile } from "./sandbox/run-folder.ts";
export { readSecret, readSecrets, withoutSecrets } from "./sandbox/secrets.ts";
