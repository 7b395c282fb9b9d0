import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { packageFile } from "../../core/base/system/package-files.ts";
import { installedPython } from "../install.ts";
import { timed, timedWithMemory, type Invocation } from "../measure.ts";
import { writeJsonLines } from "../workspace.ts";
import { KEY, question, type Measured } from "./answers.ts";

export const INSPECT_VERSION = "0.3.298";
const LOG = "answers.eval";

/** Inspect's own way to grade a saved log, with its `includes` scorer. Writing the log is not timed. */
export async function gradeWithInspect(folder: string, outputs: string[]): Promise<Measured> {
  const programs = installedPython("inspect-ai", INSPECT_VERSION);
  const offline = (program: string, ...args: string[]): Invocation => ({
    command: ["unshare", "-rn", join(programs, program), ...args],
    cwd: folder,
    // Its traces and caches stay out of the user's own folders.
    env: { ...process.env, XDG_DATA_HOME: folder, XDG_CACHE_HOME: folder },
  });
  const script = packageFile("bench", "grading", "inspect-log.py");

  await mkdir(folder);
  const rows = outputs.map((output, index) => ({ input: question(index), expected: KEY, output }));
  const answers = await writeJsonLines(join(folder, "answers.jsonl"), rows);
  timed(offline("python", script, "write", LOG, answers));

  const scoring = ["--scorer", "includes", "--action", "overwrite", "--overwrite"];
  const { seconds, mebibytes } = timedWithMemory(
    offline("inspect", "score", LOG, ...scoring, "--display", "none"),
  );
  const passed = Number(timed(offline("python", script, "count", LOG)).stdout);
  return { seconds, mebibytes, passed };
}
