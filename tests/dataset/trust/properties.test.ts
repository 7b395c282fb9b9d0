import * as fs from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { acceptStatement, type Submission } from "../../../core/pipeline/checkpoints/accept.ts";
import type { CheckpointRequest } from "../../../core/pipeline/checkpoints/review.ts";
import { GroundsealError } from "../../../core/base/errors.ts";
import { grade } from "../../../core/grading/grades/grade.ts";
import { verifyDataset } from "../../../core/grading/loading/verify-dataset.ts";
import { EXIT_STATUS } from "../../../schemas/error-codes.ts";
import { certificateFor, checkpointsOf } from "../../support/checkpoints.ts";
import { importQuiz } from "../../support/small-dataset.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";
import { pinnedQuiz } from "./pinned-quiz.ts";

const SEED = 20_240_302;

/** Each changes a file, and returns the files that a refusal must name. */
const CHANGES: Record<string, (file: string, number: number, outside: string) => string[]> = {
  byte(file, number) {
    const [bytes, { atime, mtime }] = [fs.readFileSync(file), fs.statSync(file)];
    bytes[number % bytes.length] ^= 1 + (number % 255);
    fs.writeFileSync(file, bytes);
    fs.utimesSync(file, atime, mtime);
    return [file];
  },
  append: (file) => (fs.appendFileSync(file, "\n"), [file]),
  empty: (file) => (fs.truncateSync(file), [file]),
  remove: (file) => (fs.rmSync(file), [file]),
  rename: (file) => (fs.renameSync(file, `${file}.old`), [file, `${file}.old`]),
  add(file, number) {
    const added = join(dirname(file), ["new.yaml", ".DS_Store", "deep/er/new"][number % 3]);
    fs.mkdirSync(dirname(added), { recursive: true });
    fs.writeFileSync(added, "");
    return [added];
  },
  link(file, _number, outside) {
    fs.renameSync(file, outside);
    fs.symlinkSync(outside, file);
    return [file];
  },
  lineEndings(file) {
    const text = fs.readFileSync(file, "latin1");
    const [before, after] = text.includes("\r\n") ? ["\r\n", "\n"] : ["\n", "\r\n"];
    fs.writeFileSync(file, text.replaceAll(before, after), "latin1");
    return [file];
  },
};

function restore(copy: string, folder: string) {
  fs.rmSync(folder, { recursive: true, force: true });
  fs.cpSync(copy, folder, { recursive: true });
}

test("any change to any file of a pinned dataset is refused, with the file named", async () => {
  const { workspace, root, folder } = await pinnedQuiz();
  const [dataset, original] = [join(root, "datasets/quiz"), join(folder, "original")];
  restore(dataset, original);
  const files = fs
    .readdirSync(dataset, { recursive: true, encoding: "utf8" })
    .map((path) => join(dataset, path))
    .filter((file) => fs.statSync(file).isFile())
    .sort();

  const changes = [
    fc.constantFrom(...files),
    fc.constantFrom(...Object.keys(CHANGES)),
    fc.nat(),
  ] as const;
  const property = fc.asyncProperty(...changes, async (file, change, number) => {
    restore(original, dataset);
    const named = CHANGES[change](file, number, join(folder, "outside"));
    const { ok, problems } = await verifyDataset(workspace, "quiz");
    expect([ok, problems.map(({ path }) => join(root, path))]).toEqual([false, named]);
    if (change === "lineEndings") expect(problems[0].code).toBe("line-endings");
    await expect(grade(workspace, "quiz", {})).rejects.toMatchObject({ code: "changed" });
  });
  await fc.assert(property, { seed: SEED, numRuns: 100 });
  restore(original, dataset);
  expect((await verifyDataset(workspace, "quiz")).ok).toBe(true);
});

const WAY_TO_PIN = ["plan", "audit", "north", "south", "pin"] as const;
const DETOURS = ["edit plan", "edit north", "edit south", "reject plan", "reject north"] as const;
type Move = (typeof WAY_TO_PIN)[number] | (typeof DETOURS)[number] | "hold pin" | "send held";

const REQUESTS: Partial<Record<Move, CheckpointRequest>> = {
  plan: { kind: "plan" },
  north: certificateFor("north"),
  south: certificateFor("south"),
  pin: { kind: "pin" },
  "reject plan": { kind: "rejection", checkpoint: "plan", reason: "No." },
  "reject north": { kind: "rejection", environment: "north", reason: "No." },
};

/** Wholly random orders would seldom come near a pin, so these stray from the way to one. */
const orders = fc
  .array(
    fc.tuple(
      fc.array(fc.constantFrom<Move>(...WAY_TO_PIN, ...DETOURS), { maxLength: 1 }),
      fc.nat(7).map((number) => number > 0),
    ),
    { minLength: WAY_TO_PIN.length, maxLength: WAY_TO_PIN.length },
  )
  .map((steps) =>
    steps.flatMap(([detour, isTaken], at) => (isTaken ? [...detour, WAY_TO_PIN[at]] : detour)),
  );

/** A pin that was signed in good time, and arrives after something has changed. */
const latePins = DETOURS.map((detour): [Move[]] => [
  ["plan", "audit", "north", "south", "hold pin", detour, "send held", "pin"],
]);

test(
  "no order of commands and edits reaches a pin without all three checkpoints",
  { tags: "long" },
  async () => {
    const place = await temporaryWorkspace();
    const { workspace, root, folder } = place;
    await importQuiz(place);
    const { look, sign, pass, audit } = checkpointsOf(place);
    restore(join(root, "datasets"), join(folder, "original"));
    let edits = 0;
    let held: Submission;
    const ends = new Set<boolean>();

    async function perform(move: Move) {
      if (move === "audit") return audit();
      if (move === "hold pin") return void (held = await sign({ kind: "pin" }));
      if (move === "send held") return acceptStatement(workspace, held);
      if (!move.startsWith("edit")) return pass(REQUESTS[move]!);
      const file = move === "edit plan" ? "plan.yaml" : `${move.slice(5)}/environment.yaml`;
      fs.appendFileSync(join(root, "datasets/quiz", file), `# Edit ${++edits}\n`);
    }

    const property = fc.asyncProperty(orders, async (order: Move[]) => {
      restore(join(folder, "original"), join(root, "datasets"));
      fs.rmSync(join(root, "certifications/quiz"), { recursive: true, force: true });
      // The model: what has been signed, and not edited or rejected since.
      const signed = new Set<string>();
      for (const move of order) {
        if (!(await perform(move).then(() => true, refused))) continue;
        const [verb, what] = move.split(" ");
        if (verb === "edit" || verb === "reject") [what, "pin"].forEach((it) => signed.delete(it));
        if (verb === "north" || verb === "south") expect(signed).toContain("plan");
        if (verb === "pin" || verb === "send") {
          expect([...signed]).toEqual(expect.arrayContaining(["plan", "north", "south"]));
        }
        if (!what) signed.add(verb);
      }
      const { ok } = await verifyDataset(workspace, "quiz");
      const isPinned = (await look()).standing.stage === "pinned";
      expect([ok, isPinned]).toEqual([signed.has("pin"), signed.has("pin")]);
      ends.add(ok);
    });
    await fc.assert(property, {
      seed: SEED,
      numRuns: 35,
      examples: [[[...WAY_TO_PIN]], ...latePins],
    });
    expect(ends).toEqual(new Set([true, false]));
  },
);

function refused(error: unknown): false {
  if (error instanceof GroundsealError && EXIT_STATUS[error.code] === 3) return false;
  throw error;
}
