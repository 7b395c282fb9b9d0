import { SIGNERS_FILE, tryGit } from "../../base/workspace.ts";
import { packageFile } from "../../base/system.ts";
import { shellWord } from "../../base/values.ts";

/** Git merges these by lines wherever the driver is not registered. */
export const MERGE_ATTRIBUTES = [
  "datasets/*/*/cases/**",
  "datasets/*/*/hidden/**",
  `/${SIGNERS_FILE}`,
].map((pattern) => `${pattern} merge=groundseal`);

/**
 * Git takes no driver from a repository's files, so each clone has to name it. Failing to is no
 * reason to stop a command: the worst that follows is an ordinary conflict.
 */
export async function registerMergeDriver(root: string): Promise<void> {
  await tryGit(root, ["config", "--local", "merge.groundseal.driver", driverCommand()]);
}

/** Once this installation is gone, a conflict must still get its markers, so git's merge steps in. */
function driverCommand(): string {
  const quoted = (path: string): string => shellWord(path).replaceAll("%", "%%");
  const [node, program] = [quoted(process.execPath), quoted(packageFile("dist", "cli.js"))];
  return [
    `test -x ${node} && test -f ${program} && exec ${node} ${program} merge-file -- %O %A %B %P`,
    "exec git merge-file -L ours -L base -L theirs %A %O %B",
  ].join("; ");
}
