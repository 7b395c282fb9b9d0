import assert from "node:assert/strict";
import { join } from "node:path";
import { sum } from "../core/base/system/collections.ts";
import { Report } from "../schemas/report.ts";
import { say, type Benchmark } from "./benchmark.ts";
import { SCALE } from "./events.ts";
import { timed, timedWithMemory } from "./measure.ts";
import { DATASET, workspaceWith, writeJsonLines } from "./workspace.ts";

const CASES = Math.ceil(10_000 * SCALE);
const VARIANTS = 15;
const TURNS = 2;

interface Measured {
  runs: number;
  /** The best of the reports that had nothing left to grade. */
  seconds: number;
  /** The most of any report, including the first, which grades every run. */
  mebibytes: number;
  /** The peak of a report that also writes its HTML page, in MiB. */
  page: number;
}

export const report: Benchmark = {
  description: "a report over 150,000 runs, against one over a quarter of them",
  async run(folder) {
    const small = await measure(join(folder, "small"), Math.ceil(CASES / 4));
    const large = await measure(join(folder, "large"), CASES);
    const growth = large.seconds / large.runs / (small.seconds / small.runs);
    return [
      { name: "size", value: large.runs, unit: "runs" },
      { name: "a quarter of the runs", value: small.seconds, unit: "s" },
      { name: "all of the runs", value: large.seconds, unit: "s" },
      { name: "time a run, all over a quarter", value: growth, unit: "×", atMost: 1 },
      { name: "peak memory", value: large.mebibytes, unit: "MiB", atMost: 300 },
      { name: "peak memory with --html", value: large.page, unit: "MiB", atMost: 300 },
    ];
  },
};

async function measure(folder: string, caseCount: number): Promise<Measured> {
  const runs = caseCount * VARIANTS;
  say(`Importing ${runs.toLocaleString("en-US")} runs…`);
  const cases = Array.from({ length: caseCount }, (_, id) => ({
    id,
    input: `Alert ${id} fired on a workstation. Is the activity behind it harmful?`,
    expected: "malicious",
  }));
  const { groundseal } = await workspaceWith(folder, cases);
  timed(groundseal("approve", "plan", DATASET, "--yes"));
  const rows = Array.from({ length: runs }, (_, index) => {
    const [id, variant] = [index % caseCount, Math.floor(index / caseCount)];
    const isRight = (id + variant) % (variant + 3) > 0;
    const output = `Event ${index} is ${isRight ? "malicious" : "benign"}.`;
    return { case: id, variant: `variant-${variant}`, output };
  });
  const file = await writeJsonLines(join(folder, "runs.jsonl"), rows);
  timed(groundseal("import", "runs", file, "--dataset", DATASET));

  const passes = rows.filter(({ output }) => output.includes("malicious")).length;
  const reportWith = (...options: string[]): Omit<Measured, "runs" | "page"> => {
    const { stdout, ...measured } = timedWithMemory(
      groundseal("report", DATASET, "--provisional", "--json", ...options),
    );
    const { variants } = Report.parse(JSON.parse(stdout));
    assert.equal(sum(variants.map((variant) => variant.runs)), runs);
    assert.equal(sum(variants.map(({ passed }) => passed)), passes);
    return measured;
  };
  const reports = Array.from({ length: 1 + TURNS }, () => reportWith());
  return {
    runs,
    seconds: Math.min(...reports.slice(1).map(({ seconds }) => seconds)),
    mebibytes: Math.max(...reports.map(({ mebibytes }) => mebibytes)),
    page: reportWith("--html", join(folder, "report.html")).mebibytes,
  };
}
