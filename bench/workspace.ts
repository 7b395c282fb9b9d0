import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { makeKey } from "../core/base/records/keys.ts";
import { packageFile } from "../core/base/system/package-files.ts";
import { timed, type Invocation } from "./measure.ts";

export const DATASET = "bench";
const MAINTAINER = "maintainer@example.com";

export interface BenchWorkspace {
  root: string;
  /** The built command, as a user would run it there. */
  groundseal: (...args: string[]) => Invocation;
}

/** A workspace with a throwaway key. */
export async function emptyWorkspace(folder: string): Promise<BenchWorkspace> {
  const root = join(folder, "workspace");
  const [key, gitConfig] = [join(folder, "key"), join(folder, "gitconfig")];
  await mkdir(root, { recursive: true });
  await makeKey(key, MAINTAINER);
  await writeFile(gitConfig, `[user]\nname = Maintainer\nemail = ${MAINTAINER}\n`);
  const env = { ...process.env, GROUNDSEAL_KEY: key, GIT_CONFIG_GLOBAL: gitConfig };
  const groundseal = (...args: string[]): Invocation => ({
    command: [process.execPath, packageFile("dist", "cli.js"), ...args],
    cwd: root,
    env,
  });
  timed(groundseal("init"));
  return { root, groundseal };
}

/** A workspace that holds `cases` as a dataset with one `contains` check each. */
export async function workspaceWith(folder: string, cases: object[]): Promise<BenchWorkspace> {
  const { root, groundseal } = await emptyWorkspace(folder);
  const file = await writeJsonLines(join(folder, "cases.jsonl"), cases);
  timed(groundseal("import", "cases", file, "--dataset", DATASET, "--check", "contains"));
  return { root, groundseal };
}

/** Takes the dataset through all three checkpoints. It has no runs, so the audit is waived. */
export function pin({ groundseal }: BenchWorkspace, environment = "default"): void {
  const waiver = ["--waive", "audit,rounds,sanity", "--reason", "It only measures speed."];
  timed(groundseal("start", DATASET));
  timed(groundseal("approve", "plan", DATASET, "--yes"));
  timed(groundseal("certify", DATASET, "--environment", environment, ...waiver, "--yes"));
  timed(groundseal("approve", "push", DATASET, "--yes"));
}

export async function writeJsonLines(file: string, rows: object[]): Promise<string> {
  await writeFile(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  return file;
}
