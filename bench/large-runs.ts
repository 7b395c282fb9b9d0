import assert from "node:assert/strict";
import { appendFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { Report } from "../schemas/report.ts";
import type { Benchmark, Figure } from "./benchmark.ts";
import { SCALE } from "./events.ts";
import { timed, timedWithMemory } from "./measure.ts";
import { DATASET, workspaceWith } from "./workspace.ts";

const RUNS = Math.ceil(1500 * SCALE);
const BYTES = 1_000_000;

export const largeRuns: Benchmark = {
  description: "1,500 runs of 1 MB through import, grade, report and export, in a 512 MB heap",
  async run(folder) {
    const cases = Array.from({ length: RUNS }, (_, id) => ({
      id,
      input: `Is alert ${id} harmful?`,
      expected: "malicious",
    }));
    const { groundseal } = await workspaceWith(folder, cases);
    timed(groundseal("approve", "plan", DATASET, "--yes"));
    const [file, archive] = [join(folder, "runs.jsonl"), join(folder, "archive.jsonl")];
    for (const { id } of cases) {
      const output = `It is ${id % 2 ? "benign" : "malicious"}.`.padStart(
        BYTES,
        `Event ${id} was read. `,
      );
      await appendFile(file, `${JSON.stringify({ case: id, variant: "wordy", output })}\n`);
    }

    const figures: Figure[] = [{ name: "size", value: RUNS, unit: "runs" }];
    const step = (name: string, ...args: string[]): string => {
      const invocation = groundseal(name, ...args);
      const env = { ...invocation.env, NODE_OPTIONS: "--max-old-space-size=512" };
      const { seconds, mebibytes, stdout } = timedWithMemory({ ...invocation, env });
      figures.push(
        { name, value: seconds, unit: "s" },
        { name: `${name}, peak memory`, value: mebibytes, unit: "MiB" },
      );
      return stdout;
    };
    step("import", "runs", file, "--dataset", DATASET);
    step("grade", DATASET, "--provisional");
    const { variants } = Report.parse(
      JSON.parse(step("report", DATASET, "--provisional", "--json")),
    );
    assert.equal(variants[0]?.passed, Math.ceil(RUNS / 2));
    step("export", "runs", DATASET, "--output", archive);
    assert.ok((await stat(archive)).size > RUNS * BYTES);
    return figures;
  },
};
