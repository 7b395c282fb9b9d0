import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { STATE_FOLDER } from "../core/base/workspace/workspace.ts";
import { Standing, type Stage } from "../schemas/standing.ts";
import { serverFiles } from "../temporal/server/files.ts";
import type { Benchmark, Figure } from "./benchmark.ts";
import { timed } from "./measure.ts";
import { DATASET, workspaceWith, writeJsonLines, type BenchWorkspace } from "./workspace.ts";

const CASES = 100;
const VARIANTS = ["alpha", "beta", "gamma"];
const TURNS = 7;

/** An imported plan asks for a council, and none is configured. */
const WAIVER = ["--waive", "audit", "--reason", "It only measures speed."];

const CHECKPOINTS: { command: string[]; flags: string[]; leadsTo: Stage }[] = [
  { command: ["approve", "plan"], flags: [], leadsTo: "certify" },
  { command: ["certify"], flags: ["--environment", "default", ...WAIVER], leadsTo: "push" },
  { command: ["approve", "push"], flags: [], leadsTo: "pinned" },
];

export const signing: Benchmark = {
  description: "each signing command on 100 cases with no server up, against `status`",
  async run(folder) {
    const best = CHECKPOINTS.map((it) => ({ ...it, seconds: Infinity, status: Infinity }));
    // A checkpoint is passed only once, so each turn has a workspace of its own.
    for (let turn = 0; turn < TURNS; turn++) {
      const { root, groundseal } = await answeredWorkspace(join(folder, String(turn)));
      for (const step of best) {
        assert(!existsSync(serverFiles(join(root, STATE_FOLDER)).record), "A server is up.");
        const signed = timed(groundseal(...step.command, DATASET, ...step.flags, "--yes"));
        const status = timed(groundseal("status", DATASET, "--json"));
        assert.equal(Standing.parse(JSON.parse(status.stdout)).stage, step.leadsTo);
        step.seconds = Math.min(step.seconds, signed.seconds);
        step.status = Math.min(step.status, status.seconds);
      }
    }
    return best.flatMap(({ command, seconds, status }): Figure[] => [
      { name: command.join(" "), value: seconds, unit: "s" },
      { name: `${command.join(" ")}: status after it`, value: status, unit: "s" },
      { name: `${command.join(" ")}: ratio`, value: seconds / status, unit: "×", atMost: 3 },
    ]);
  },
};

/** Its runs are not graded yet, so approving the plan also grades and audits them. */
async function answeredWorkspace(folder: string): Promise<BenchWorkspace> {
  const cases = Array.from({ length: CASES }, (_, id) => ({
    id,
    input: `Task ${id}`,
    expected: `key-${id}.`,
  }));
  const workspace = await workspaceWith(folder, cases);
  const runs = VARIANTS.flatMap((variant, place) =>
    cases.map(({ id, expected }) => ({
      case: id,
      variant,
      output: id % 10 === place ? "I cannot tell." : `It is ${expected}`,
    })),
  );
  const file = await writeJsonLines(join(folder, "runs.jsonl"), runs);
  timed(workspace.groundseal("import", "runs", file, "--dataset", DATASET));
  return workspace;
}
