import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { packageFile } from "../../core/base/system/package-files.ts";
import { say } from "../benchmark.ts";
import { timed } from "../measure.ts";
import { DATASET, workspaceWith, writeJsonLines, type BenchWorkspace } from "../workspace.ts";

const VARIANTS = 15;
/** In the smallest dataset. */
const WRONG_KEYS = 5;
const CTI_BENCH = packageFile("..", "shared", "data", "cti-bench");

/** Graded and audited. One key in twenty is wrong, so disputes grow with the cases. */
export async function audited(
  folder: string,
  runs: number,
  variants = VARIANTS,
): Promise<BenchWorkspace> {
  say(`Auditing ${runs.toLocaleString("en-US")} runs…`);
  const cases = Array.from({ length: Math.ceil(runs / variants) }, (_, id) => ({
    id,
    input: `Alert ${id} fired on a workstation. Is the activity behind it harmful?`,
    expected: (id % 2 === 0) === (id % 20 === 0) ? "benign" : "malicious",
  }));
  const rows = cases.flatMap(({ id }) =>
    Array.from({ length: variants }, (_, variant) => {
      const isRight = (id + variant) % (variant + 3) > 0;
      const output = (id % 2 === 0) === isRight ? "malicious" : "benign";
      return { case: id, variant: `variant-${variant}`, family: `family-${variant % 5}`, output };
    }),
  );
  const workspace = await workspaceWith(folder, cases);
  return audit(workspace, await writeJsonLines(join(folder, "runs.jsonl"), rows));
}

/** Mends another of those wrong keys at each turn, and when they run out, spoils them again. */
export function correctionOf(turn: number): Record<"case" | "value" | "reason" | "source", string> {
  const isMending = Math.floor(turn / WRONG_KEYS) % 2 === 0;
  return {
    case: String(20 * (turn % WRONG_KEYS)),
    value: isMending ? "malicious" : "benign",
    reason: "The advisory says otherwise.",
    source: "https://example.com/advisory",
  };
}

/** CTIBench's 2,500 questions with five models' answers, where that data is present. */
export async function ctiBench(folder: string): Promise<BenchWorkspace | undefined> {
  if (!existsSync(CTI_BENCH)) {
    say(`Skipping CTIBench: ${CTI_BENCH} is absent.`);
    return undefined;
  }
  const workspace = await workspaceWith(folder, [
    { id: 1, input: "To be replaced", expected: "A" },
  ]);
  await rm(join(workspace.root, "datasets", DATASET), { recursive: true });
  const columns = ["--input", "Prompt", "--expected", "GT", "--check", "choice"];
  const cases = join(CTI_BENCH, "cti-mcq.tsv");
  timed(workspace.groundseal("import", "cases", cases, "--dataset", DATASET, ...columns));
  return audit(workspace, join(CTI_BENCH, "cti-mcq-responses.tsv"), "--wide", "--ignore", "GT");
}

function audit(workspace: BenchWorkspace, ...runs: string[]): BenchWorkspace {
  timed(workspace.groundseal("import", "runs", ...runs, "--dataset", DATASET));
  timed(workspace.groundseal("approve", "plan", DATASET, "--yes"));
  return workspace;
}
