import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { datasetPath } from "../core/base/workspace/layout.ts";
import { Grading } from "../schemas/grading.ts";
import { say, type Benchmark } from "./benchmark.ts";
import { timed } from "./measure.ts";
import { DATASET, workspaceWith, writeJsonLines } from "./workspace.ts";

const CASES = 10_000;
const VARIANTS = 15;
const RUNS = CASES * VARIANTS;
const TURNS = 3;

export const regrading: Benchmark = {
  description: "editing one key among 150,000 graded runs, against a grade with nothing to do",
  async run(folder) {
    say("Importing…");
    const cases = Array.from({ length: CASES }, (_, id) => ({
      id,
      input: `Alert ${id} fired on a workstation. Is the activity behind it harmful?`,
      expected: "malicious",
    }));
    const { root, groundseal } = await workspaceWith(folder, cases);
    timed(groundseal("approve", "plan", DATASET, "--yes"));
    const runs = Array.from({ length: RUNS }, (_, index) => ({
      case: index % CASES,
      variant: `variant-${Math.floor(index / CASES)}`,
      output: `Event ${index} is malicious.`,
    }));
    const runsFile = await writeJsonLines(join(folder, "runs.jsonl"), runs);
    timed(groundseal("import", "runs", runsFile, "--dataset", DATASET));

    /** The counts are checked, so that no work can be added or left out. */
    const grade = (graded: number, flipped: number): number => {
      const { seconds, stdout } = timed(groundseal("grade", DATASET, "--provisional", "--json"));
      const grading = Grading.parse(JSON.parse(stdout));
      assert.deepEqual(
        [grading.runs, grading.graded, grading.flips.length],
        [RUNS, graded, flipped],
      );
      return seconds;
    };
    const first = grade(RUNS, 0);
    const file = join(root, datasetPath(DATASET, "default", "cases", "cases.jsonl"));
    let [idle, edited] = [Infinity, Infinity];
    for (let turn = 1; turn <= TURNS; turn++) {
      say(`Turn ${turn} of ${TURNS}…`);
      idle = Math.min(idle, grade(0, 0));
      await writeFile(file, (await readFile(file, "utf8")).replace('"malicious"', '"benign"'));
      edited = Math.min(edited, grade(VARIANTS, VARIANTS));
    }
    return [
      { name: "the first grade", value: first, unit: "s" },
      { name: "nothing to do", value: idle, unit: "s" },
      { name: `one key edited, ${VARIANTS} runs regraded`, value: edited, unit: "s" },
      { name: "edited, over nothing to do", value: edited / idle, unit: "×", atMost: 1.2 },
    ];
  },
};
