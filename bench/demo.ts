import { mkdir, symlink } from "node:fs/promises";
import { join } from "node:path";
import { packageFile } from "../core/base/system/package-files.ts";
import type { Benchmark } from "./benchmark.ts";
import { timed, type Timed } from "./measure.ts";

const FIRST_RELEASE = "a9ce409";
const TURNS = 2;

export const demo: Benchmark = {
  description: "the demo's time and length, against the first release's demo",
  async run(folder) {
    const release = await builtRelease(join(folder, "release"));
    const best = { ours: Infinity, release: Infinity, lines: 0 };
    for (let turn = 0; turn < TURNS; turn++) {
      const ours = demoOf(packageFile(), join(folder, `ours-${turn}`));
      const theirs = demoOf(release, join(folder, `release-${turn}`));
      best.ours = Math.min(best.ours, ours.seconds);
      best.release = Math.min(best.release, theirs.seconds);
      best.lines = Math.max(best.lines, ours.stdout.trimEnd().split("\n").length);
    }
    return [
      { name: "groundseal demo", value: best.ours, unit: "s" },
      { name: "the first release's", value: best.release, unit: "s" },
      { name: "ratio", value: best.ours / best.release, unit: "×", atMost: 0.5 },
      { name: "lines printed", value: best.lines, unit: "", atMost: 99 },
    ];
  },
};

/** From this repository's history, with the packages that are installed now. */
async function builtRelease(folder: string): Promise<string> {
  await mkdir(folder);
  const archive = join(folder, "release.tar");
  timed({ command: ["git", "archive", `--output=${archive}`, FIRST_RELEASE], cwd: packageFile() });
  timed({ command: ["tar", "--extract", `--file=${archive}`], cwd: folder });
  await symlink(packageFile("node_modules"), join(folder, "node_modules"));
  timed({ command: ["npm", "run", "build"], cwd: folder });
  return folder;
}

/** Its `stdout` holds standard error too. */
function demoOf(checkout: string, folder: string): Timed {
  const demo = [process.execPath, join(checkout, "dist", "cli.js"), "demo", folder];
  return timed({ command: ["sh", "-c", 'exec "$@" 2>&1', "sh", ...demo], cwd: checkout });
}
