import assert from "node:assert/strict";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { sum } from "../core/system/collections.ts";
import { STATE_FOLDER } from "../core/workspace/workspace.ts";
import { Grading } from "../schemas/grading.ts";
import { Report } from "../schemas/report.ts";
import { say, type Benchmark, type Figure } from "./benchmark.ts";
import { timed, timedWithMemory } from "./measure.ts";
import { gradeWithPromptfoo, PROMPTFOO_VERSION, type PeerGrading } from "./promptfoo.ts";
import { DATASET, pin, workspaceWith, writeJsonLines, type BenchWorkspace } from "./workspace.ts";

const ANSWERS = 15_000;
const PASSING = (ANSWERS * 2) / 3;
const ANSWER_BYTES = 1024;
const KEY = "malicious";
const TURNS = 3;

/** The same answers, spread over few cases or over many. */
interface Shape {
  name: string;
  workspace: BenchWorkspace;
  runsFile: string;
  samples: Sample[];
}

interface Sample {
  importSeconds: number;
  gradeSeconds: number;
  mebibytes: number;
}

export const grading: Benchmark = {
  description:
    "importing, verifying, grading and storing 15,000 answers of 1 KB, against promptfoo",
  async run(folder) {
    const outputs = Array.from({ length: ANSWERS }, (_, index) => savedAnswer(index));
    const shapes = [await prepare(folder, outputs, 5), await prepare(folder, outputs, 1)];
    const peerSamples: PeerGrading[] = [];
    for (let turn = 1; turn <= TURNS; turn++) {
      say(`Turn ${turn} of ${TURNS}…`);
      for (const shape of shapes) shape.samples.push(await gradeFromNothing(shape));
      const peer = await gradeWithPromptfoo(join(folder, "promptfoo"), outputs, KEY);
      assert.equal(peer.passed, PASSING, "promptfoo passed another number of answers");
      peerSamples.push(peer);
    }

    const peer = `promptfoo ${PROMPTFOO_VERSION}`;
    const peerSeconds = Math.min(...peerSamples.map(({ seconds }) => seconds));
    const peerMemory = Math.max(...peerSamples.map(({ mebibytes }) => mebibytes));
    return [
      { name: peer, value: peerSeconds, unit: "s" },
      { name: `${peer}: peak memory`, value: peerMemory, unit: "MiB" },
      ...shapes.flatMap((shape) => figuresOf(shape, peerSeconds)),
    ];
  },
};

/** Two in three hold the key, at the very end. No two are the same. */
function savedAnswer(index: number): string {
  const finding = `Event ${index} shows a process that opened a handle to another one. `;
  const verdict = ` The activity is ${index % 3 === 0 ? "benign" : KEY}.`;
  return "".padEnd(ANSWER_BYTES - verdict.length, finding) + verdict;
}

async function prepare(parent: string, outputs: string[], variants: number): Promise<Shape> {
  const count = ANSWERS / variants;
  const name = `${count.toLocaleString("en-US")} cases × ${variants}`;
  say(`Pinning ${name}…`);
  const folder = join(parent, String(count));
  const cases = Array.from({ length: count }, (_, id) => ({
    id,
    input: `Alert ${id} fired on a workstation. Is the activity behind it harmful?`,
    expected: KEY,
  }));
  const workspace = await workspaceWith(folder, cases);
  pin(workspace);
  const runs = outputs.map((output, index) => ({
    case: index % count,
    variant: `variant-${Math.floor(index / count)}`,
    output,
  }));
  const runsFile = await writeJsonLines(join(folder, "runs.jsonl"), runs);
  return { name, workspace, runsFile, samples: [] };
}

/** With no store, as in a new clone. The counts are checked, so that no work can be left out. */
async function gradeFromNothing({ workspace, runsFile }: Shape): Promise<Sample> {
  const { root, groundseal } = workspace;
  await rm(join(root, STATE_FOLDER), { recursive: true, force: true });
  const imported = timedWithMemory(groundseal("import", "runs", runsFile, "--dataset", DATASET));
  const graded = timedWithMemory(groundseal("grade", DATASET, "--json"));

  assert.equal(Grading.parse(JSON.parse(graded.stdout)).graded, ANSWERS);
  const report = Report.parse(JSON.parse(timed(groundseal("report", DATASET, "--json")).stdout));
  assert.equal(sum(report.variants.map(({ passed }) => passed)), PASSING);
  return {
    importSeconds: imported.seconds,
    gradeSeconds: graded.seconds,
    mebibytes: Math.max(imported.mebibytes, graded.mebibytes),
  };
}

function figuresOf({ name, samples }: Shape, peerSeconds: number): Figure[] {
  const importing = Math.min(...samples.map(({ importSeconds }) => importSeconds));
  const grade = Math.min(...samples.map(({ gradeSeconds }) => gradeSeconds));
  const memory = Math.max(...samples.map(({ mebibytes }) => mebibytes));
  const speedUp = peerSeconds / (importing + grade);
  return [
    { name: `${name}: import runs`, value: importing, unit: "s" },
    { name: `${name}: grade`, value: grade, unit: "s" },
    { name: `${name}: grade, faster by`, value: peerSeconds / grade, unit: "×", atLeast: 30 },
    { name: `${name}: both, faster by`, value: speedUp, unit: "×", atLeast: 30 },
    { name: `${name}: peak memory`, value: memory, unit: "MiB", atMost: 250 },
  ];
}
