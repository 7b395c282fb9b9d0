import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Benchmark, Figure } from "./benchmark.ts";
import { audited, correctionOf } from "./console/datasets.ts";
import { timed } from "./measure.ts";
import { DATASET, type BenchWorkspace } from "./workspace.ts";

const SIZES = [2500, 25_000];
const VARIANTS = 5;
const TURNS = 5;
const KIBIBYTE = 1024;

export const decisions: Benchmark = {
  description: "one `resolve --correct` at 25,000 cases, against the same at 2,500",
  async run(folder) {
    const sides = [];
    for (const cases of SIZES) {
      const workspace = await audited(join(folder, `${cases}`), cases * VARIANTS, VARIANTS);
      const label = `${cases.toLocaleString("en-US")} cases`;
      sides.push({ label, workspace, seconds: Infinity, kibibytes: 0 });
    }
    // They take turns, each on another case. The best time counts, and the most that was added.
    for (let turn = 0; turn < TURNS; turn++) {
      for (const side of sides) {
        const { seconds, kibibytes } = correct(side.workspace, turn);
        side.seconds = Math.min(side.seconds, seconds);
        side.kibibytes = Math.max(side.kibibytes, kibibytes);
      }
    }
    const [small = NaN, large = NaN] = sides.map(({ seconds }) => seconds);
    return [
      ...sides.map(({ label, seconds }): Figure => ({ name: label, value: seconds, unit: "s" })),
      { name: "  over small", value: large / small, unit: "×", atMost: 2 },
      ...sides.map(({ label, kibibytes }): Figure => {
        const name = `added to certifications/: ${label}`;
        return { name, value: kibibytes, unit: "KiB", atMost: 20 };
      }),
    ];
  },
};

function correct(workspace: BenchWorkspace, turn: number): { seconds: number; kibibytes: number } {
  const { case: id, value, reason, source } = correctionOf(turn);
  const flags = ["--correct", value, "--reason", reason, "--source", source, "--yes"];
  const before = recordBytes(workspace);
  const { seconds, stdout } = timed(workspace.groundseal("resolve", DATASET, id, ...flags));
  if (!stdout.includes("flipped")) throw new Error(`Correcting ${id} flipped nothing:\n${stdout}`);
  return { seconds, kibibytes: (recordBytes(workspace) - before) / KIBIBYTE };
}

function recordBytes({ root }: BenchWorkspace): number {
  return readdirSync(join(root, "certifications"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce((bytes, { parentPath, name }) => bytes + statSync(join(parentPath, name)).size, 0);
}
