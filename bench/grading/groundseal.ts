import assert from "node:assert/strict";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { sum } from "../../core/base/system/collections.ts";
import { STATE_FOLDER } from "../../core/base/workspace/workspace.ts";
import { Grading } from "../../schemas/grading.ts";
import { Report } from "../../schemas/report.ts";
import { say } from "../benchmark.ts";
import { timed, timedWithMemory } from "../measure.ts";
import { DATASET, pin, workspaceWith, writeJsonLines, type BenchWorkspace } from "../workspace.ts";
import { KEY, passesAmong, question, savedAnswers } from "./answers.ts";

/** A pinned dataset, and a file of answers to it. */
export interface Shape {
  name: string;
  runs: number;
  workspace: BenchWorkspace;
  runsFile: string;
}

export interface Sample {
  importSeconds: number;
  gradeSeconds: number;
  /** Of the larger of the two commands. */
  mebibytes: number;
}

export async function pinShape(parent: string, count: number, variants: number): Promise<Shape> {
  const name = `${count.toLocaleString("en-US")} cases × ${variants}`;
  say(`Pinning ${name}…`);
  const folder = join(parent, `${count}x${variants}`);
  const cases = Array.from({ length: count }, (_, id) => ({
    id,
    input: question(id),
    expected: KEY,
  }));
  const workspace = await workspaceWith(folder, cases);
  pin(workspace);
  const rows = savedAnswers(count * variants).map((output, index) => ({
    case: index % count,
    variant: `variant-${Math.floor(index / count)}`,
    output,
  }));
  const runsFile = await writeJsonLines(join(folder, "runs.jsonl"), rows);
  return { name, runs: rows.length, workspace, runsFile };
}

/** With no store, as in a new clone. The count is checked, so that no work can be left out. */
export async function gradeFromNothing({ runs, workspace, runsFile }: Shape): Promise<Sample> {
  const { root, groundseal } = workspace;
  await rm(join(root, STATE_FOLDER), { recursive: true, force: true });
  const imported = timedWithMemory(groundseal("import", "runs", runsFile, "--dataset", DATASET));
  const graded = timedWithMemory(groundseal("grade", DATASET, "--json"));

  assert.equal(Grading.parse(JSON.parse(graded.stdout)).graded, runs);
  return {
    importSeconds: imported.seconds,
    gradeSeconds: graded.seconds,
    mebibytes: Math.max(imported.mebibytes, graded.mebibytes),
  };
}

/** Reads back what the last `grade` stored. */
export function checkPasses({ runs, workspace: { groundseal } }: Shape): void {
  const report = Report.parse(JSON.parse(timed(groundseal("report", DATASET, "--json")).stdout));
  assert.equal(sum(report.variants.map(({ passed }) => passed)), passesAmong(runs));
}
