import assert from "node:assert/strict";
import { join } from "node:path";
import { say, type Benchmark, type Figure } from "../benchmark.ts";
import { SCALE } from "../events.ts";
import { passesAmong, savedAnswers, type Measured } from "./answers.ts";
import { checkPasses, gradeFromNothing, pinShape, type Sample, type Shape } from "./groundseal.ts";
import { gradeWithInspect, INSPECT_VERSION } from "./inspect.ts";
import { gradeWithPromptfoo, PROMPTFOO_VERSION } from "./promptfoo.ts";

const VARIANTS = 5;
const CASES = Math.ceil(3_000 * SCALE);
const ANSWERS = CASES * VARIANTS;

interface Peer {
  name: string;
  grade: (folder: string, outputs: string[]) => Promise<Measured>;
  /** How many times faster, and smaller, groundseal promises to be. */
  targets: { faster: number; smaller?: number };
}

const PEERS: Peer[] = [
  {
    name: `promptfoo ${PROMPTFOO_VERSION}`,
    grade: gradeWithPromptfoo,
    targets: { faster: 60, smaller: 5 },
  },
  { name: `Inspect AI ${INSPECT_VERSION}`, grade: gradeWithInspect, targets: { faster: 10 } },
];

type Result = Sample & Pick<Shape, "name" | "runs"> & { seconds: number };

export const grading: Benchmark = {
  description:
    "importing, grading and storing 15,000 answers, against promptfoo and Inspect AI; then 150,000",
  async run(folder) {
    const few = await pinShape(folder, CASES, VARIANTS);
    const many = await pinShape(folder, ANSWERS, 1);
    const large = await pinShape(folder, 10 * CASES, VARIANTS);
    const samples = new Map([few, many, large].map((shape): [Shape, Sample[]] => [shape, []]));
    async function takeTurn(): Promise<void> {
      say("Timing groundseal…");
      for (const [shape, taken] of samples) taken.push(await gradeFromNothing(shape));
    }

    // A peer takes minutes, so each has one turn, between two of ours.
    const peers: (Peer & Measured)[] = [];
    await takeTurn();
    for (const [index, peer] of PEERS.entries()) {
      say(`Timing ${peer.name}…`);
      const measured = await peer.grade(join(folder, `peer-${index}`), savedAnswers(ANSWERS));
      assert.equal(measured.passed, passesAmong(ANSWERS), `${peer.name} stored other passes`);
      peers.push({ ...peer, ...measured });
      await takeTurn();
    }
    for (const shape of samples.keys()) checkPasses(shape);

    const resultOf = (shape: Shape): Result => summarise(shape, samples.get(shape) ?? []);
    return [
      ...peers.flatMap(({ name, seconds, mebibytes }): Figure[] => [
        { name, value: seconds, unit: "s" },
        { name: `${name}: peak memory`, value: mebibytes, unit: "MiB" },
      ]),
      ...[few, many]
        .map(resultOf)
        .flatMap((ours) => [...ownFigures(ours), ...peers.flatMap((peer) => against(ours, peer))]),
      ...ownFigures(resultOf(large), 400),
      growth(resultOf(few), resultOf(large)),
    ];
  },
};

/** Each command's best time, and the most memory. */
function summarise({ name, runs }: Shape, samples: readonly Sample[]): Result {
  const importSeconds = Math.min(...samples.map((sample) => sample.importSeconds));
  const gradeSeconds = Math.min(...samples.map((sample) => sample.gradeSeconds));
  const mebibytes = Math.max(...samples.map((sample) => sample.mebibytes));
  const seconds = importSeconds + gradeSeconds;
  return { name, runs, importSeconds, gradeSeconds, seconds, mebibytes };
}

function ownFigures(ours: Result, mostMebibytes?: number): Figure[] {
  const { name, importSeconds, gradeSeconds, mebibytes } = ours;
  return [
    { name: `${name}: import runs`, value: importSeconds, unit: "s" },
    { name: `${name}: grade`, value: gradeSeconds, unit: "s" },
    { name: `${name}: peak memory`, value: mebibytes, unit: "MiB", atMost: mostMebibytes },
  ];
}

function against(ours: Result, peer: Peer & Measured): Figure[] {
  const { faster, smaller } = peer.targets;
  const ratio = (what: string, value: number, atLeast?: number): Figure => ({
    name: `${ours.name}: ${what} than ${peer.name}`,
    value,
    unit: "×",
    atLeast,
  });
  return [
    ratio("grade, faster", peer.seconds / ours.gradeSeconds, faster),
    ratio("both, faster", peer.seconds / ours.seconds, faster),
    ratio("less memory", peer.mebibytes / ours.mebibytes, smaller),
  ];
}

function growth(small: Result, large: Result): Figure {
  const value = large.seconds / large.runs / (small.seconds / small.runs);
  return { name: `${large.name}: time a run, over ${small.name}`, value, unit: "×", atMost: 1 };
}
