import { packageFile } from "../core/base/system/package-files.ts";
import type { Benchmark } from "./benchmark.ts";
import { race } from "./measure.ts";

export const help: Benchmark = {
  description: "start-up time, against a Node process that does nothing",
  run(cwd) {
    const [ours, bare] = race(
      41,
      { command: [process.execPath, packageFile("dist", "cli.js"), "--help"], cwd },
      { command: [process.execPath, "-e", "0"], cwd },
    );
    return Promise.resolve([
      { name: "groundseal --help", value: ours * 1000, unit: "ms" },
      { name: "node -e 0", value: bare * 1000, unit: "ms" },
      { name: "ratio", value: ours / bare, unit: "×", atMost: 3 },
    ]);
  },
};
