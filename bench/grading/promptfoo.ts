import { mkdir, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { openSqlite } from "../../core/base/system/sqlite.ts";
import { installedPackages } from "../install.ts";
import { timedWithMemory } from "../measure.ts";
import { KEY, type Measured } from "./answers.ts";

export const PROMPTFOO_VERSION = "0.126.0";
/** promptfoo does not run on Node 20. */
const NODE_VERSION = "24.21.0";
const SOME_TESTS_FAILED = 100;

/** promptfoo's own way to grade saved outputs, into a new database, with one `contains` check. */
export async function gradeWithPromptfoo(folder: string, outputs: string[]): Promise<Measured> {
  const env = {
    ...process.env,
    PATH: install("promptfoo", PROMPTFOO_VERSION, install("node", NODE_VERSION, process.env.PATH)),
    PROMPTFOO_CONFIG_DIR: join(folder, "state"),
    PROMPTFOO_DISABLE_TELEMETRY: "1",
    PROMPTFOO_DISABLE_UPDATE: "1",
  };
  await mkdir(folder);
  await writeFile(join(folder, "outputs.json"), JSON.stringify(outputs));
  await writeFile(join(folder, "checks.json"), JSON.stringify([{ type: "contains", value: KEY }]));

  const files = ["--model-outputs", "outputs.json", "--assertions", "checks.json"];
  const { seconds, mebibytes } = timedWithMemory({
    // It posts an event even with telemetry off, so it gets no network.
    command: ["unshare", "-rn", "promptfoo", "eval", ...files, "--no-table", "--no-progress-bar"],
    cwd: folder,
    env,
    status: SOME_TESTS_FAILED,
  });
  return { seconds, mebibytes, passed: storedPasses(join(folder, "state", "promptfoo.db")) };
}

function storedPasses(file: string): number {
  const database = openSqlite(file, { fileMustExist: true });
  try {
    return Number(database.prepare("SELECT sum(success) FROM eval_results").pluck().get());
  } finally {
    database.close();
  }
}

/** Installs a package, and returns `path` with its programs in front. */
function install(name: string, version: string, path = ""): string {
  return [join(installedPackages(name, version, path), ".bin"), path].join(delimiter);
}
