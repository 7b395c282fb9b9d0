import { existsSync } from "node:fs";
import { cp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import Database from "better-sqlite3";
import fc from "fast-check";
import { stringify } from "yaml";
import { afterAll, beforeAll, expect, test } from "vitest";
import { auditEnvironment, beginAudit } from "../../../core/audit/disputes/audit-environment.ts";
import { listDisputes } from "../../../core/audit/disputes/list-disputes.ts";
import { looseChecks } from "../../../core/audit/sanity/loose-checks.ts";
import { GroundsealError } from "../../../core/base/errors.ts";
import { sha256 } from "../../../core/base/system/hash.ts";
import { packageFile } from "../../../core/base/system/package-files.ts";
import { remembering } from "../../../core/base/workspace/memory.ts";
import type { Workspace } from "../../../core/base/workspace/workspace.ts";
import { gradeCases } from "../../../core/grading/grades/grade-cases.ts";
import { openForGrading } from "../../../core/grading/grades/open-for-grading.ts";
import { openDataset } from "../../../core/grading/loading/load.ts";
import type { ResolutionRequest } from "../../../core/pipeline/resolving/request.ts";
import { resolveCases } from "../../../core/pipeline/resolving/resolve.ts";
import { datasetStatus } from "../../../core/pipeline/standing/status.ts";
import { surveyDataset } from "../../../core/results/browse/survey.ts";
import { importedVariant, makeRun } from "../../../core/running/runs/identity.ts";
import { PROVISIONAL } from "../../grading/graded-dataset.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { pipelineIn } from "../../support/pipeline.ts";
import { run, temporaryWorkspace, type TemporaryWorkspace } from "../../support/workspace.ts";

const CASES = "datasets/quiz/main/cases/all.jsonl";
const WORDS = ["yes", "no", "maybe so"];
const IDS = ["0", "1", "2", "3", "4", "5", "6", "7"];
const JUDGED = { check: "judge", criterion: "It says why." };
const SAVED = ["datasets", "certifications", "judges", ".groundseal"];
const CITED = { reason: "Checked.", sources: ["https://example.com/advisory"] };

let place: TemporaryWorkspace;
const path = (...parts: string[]) => join(place.root, ...parts);
const approve = () => checkpointsOf(place).pass({ kind: "plan" });

function lineOf(id: string, expected: string, more: object[] = []) {
  const criteria = [{ id: "answer", check: "contains", expected }, ...more];
  return JSON.stringify({ id, task: { input: `Question ${id}` }, truth: { criteria } });
}

const writePlan = (more: object) =>
  place.write(
    "datasets/quiz/plan.yaml",
    stringify({ goal: "A quiz.", environments: ["main"], judge: "strict", ...more }),
  );

const writeJudge = (temperature: number) =>
  place.write("judges/strict.yaml", stringify({ models: ["unused"], temperature }));

async function addRuns(runs: { id: string; variant: string; round: number; output: string }[]) {
  const { cases } = (await openDataset(place.workspace, "quiz")).environments[0]!;
  await (
    await place.workspace.store()
  ).addRuns("quiz", async (writer) => {
    for (const { id, variant, round, output } of runs) {
      const { taskHash } = cases.find(({ caseId }) => caseId === id) ?? {};
      if (!taskHash) continue;
      const named = importedVariant(variant, variant);
      await writer.putVariant(named);
      const slot = { caseId: id, taskHash, variantHash: named.hash, round };
      await writer.addRun(makeRun(slot, { outcome: "answered", output, costUsd: 0.1 * round }));
    }
  });
}

async function editLines(edit: (lines: string[]) => string[]) {
  const lines = (await readFile(path(CASES), "utf8")).split("\n");
  await writeFile(path(CASES), edit(lines).join("\n"));
}

const editCase = (id: string, edit: (line: string) => string) =>
  editLines((lines) => lines.map((line) => (line.startsWith(`{"id":"${id}"`) ? edit(line) : line)));

/** As a judge's verdict, or `grade --fresh`, would. */
async function storeGrades(id: string, outcome: "pass" | "fail") {
  const dataset = await openForGrading(place.workspace, "quiz", PROVISIONAL);
  const cases = dataset.environments[0]!.cases.filter(({ caseId }) => caseId === id);
  for await (const { runs, criterionKeys } of gradeCases(place.workspace, dataset, cases)) {
    const graded = { criterionKey: criterionKeys.at(-1)!, grade: { outcome } };
    await (
      await place.workspace.store()
    ).addGrades(runs.map(({ serial }) => ({ serial, ...graded })));
  }
}

async function copySaved(from: string, to: string) {
  await place.workspace.close();
  for (const name of SAVED) {
    await rm(join(to, name), { recursive: true, force: true });
    await cp(join(from, name), join(to, name), { recursive: true });
  }
}
const restore = () => copySaved(join(place.folder, "saved"), place.root);

beforeAll(async () => {
  place = await temporaryWorkspace({ shared: true });
  const unused = { provider: "openai", id: "never-called", family: "openai" };
  await place.write("groundseal.yaml", stringify({ models: { unused } }));
  await writeJudge(0);
  await writePlan({});
  const lines = IDS.map((id, at) => lineOf(id, WORDS[at % 2]!, id === "7" ? [JUDGED] : []));
  await place.write(CASES, `${lines.join("\n")}\n`);
  await approve();
  await addRuns(
    IDS.flatMap((id, at) =>
      ["a", "b", "c"].map((variant, of) => {
        return { id, variant, round: 1, output: WORDS[(at * (of + 1) + (at >> 2)) % 3]! };
      }),
    ),
  );
  await checkpointsOf(place).audit();
  await copySaved(place.root, join(place.folder, "saved"));
});
afterAll(() => place.cleanup());

const resolve = (workspace: Workspace, request: ResolutionRequest) =>
  resolveCases(workspace, "quiz", [request], { signer: place.signer });

const [id, word] = [fc.constantFrom(...IDS), fc.constantFrom(...WORDS)];
const plans = [
  { gates: { stronger: { a: ["b"] }, agreement: 1 } },
  { rounds: 2, heldBack: ["1"], gates: { looseChecks: "refuse" } },
  { limits: { seconds: 5 } },
];
const EDITS = {
  correct: (via: Workspace, { id, word }: Step) =>
    resolve(via, { case: id, action: "correct", criterion: "answer", value: word, ...CITED }),
  drop: (via: Workspace, { id }: Step) => resolve(via, { case: id, action: "drop", ...CITED }),
  async undo(via: Workspace, step: Step) {
    await (step.number % 2 ? EDITS.drop : EDITS.correct)(via, step);
    await resolve(via, { case: step.id, action: "undo", reason: "Mistaken." });
  },
  task: (_: Workspace, { id }: Step) => editCase(id, (line) => line.replace("Question", "Query")),
  key: (_: Workspace, { id, word }: Step) => editCase(id, () => lineOf(id, word)),
  addLine: (_: Workspace, { id, word, number }: Step) =>
    editLines((lines) =>
      lines.toSpliced(+id, 0, ["", lineOf(`n${id}`, word), lineOf(id, word)][number]!),
    ),
  reverse: () => editLines((lines) => lines.toReversed()),
  evidence: (_: Workspace, { word }: Step) =>
    place.write("datasets/quiz/main/evidence/a.txt", word),
  runs: (_: Workspace, { id, word, number }: Step) =>
    addRuns([{ id, variant: ["a", "b", "d"][number]!, round: 2, output: word }]),
  grades: (_: Workspace, { id, number }: Step) => storeGrades(id, number ? "fail" : "pass"),
  judge: (_: Workspace, { number }: Step) => writeJudge(number / 2),
  plan: (_: Workspace, { number }: Step) => writePlan(plans[number]!).then(approve),
  family: async (_: Workspace, { number }: Step) =>
    (await place.workspace.store()).addRuns("quiz", (writer) =>
      writer.putVariant(importedVariant("a", ["b", "c", "a"][number]!)),
    ),
};
type Step = { edit: keyof typeof EDITS; id: string; word: string; number: number };
const step = fc.record({
  edit: fc.constantFrom(...(Object.keys(EDITS) as Step["edit"][])),
  id,
  word,
  number: fc.nat(2),
});

function refusal(error: unknown) {
  if (!(error instanceof GroundsealError)) throw error;
  return { refused: error.message, problems: error.problems };
}

/** With the records out of the way, so that it is worked out and not read. */
async function auditOf(workspace: Workspace) {
  const dataset = await openForGrading(workspace, "quiz", PROVISIONAL);
  const root = join(place.folder, "bare");
  await rm(root, { recursive: true, force: true });
  await cp(place.root, root, {
    recursive: true,
    filter: (file) => !/\/(audits|\.git|\.groundseal)$/.test(file),
  });
  const bare = { ...workspace, root };
  const stateFolder = workspace.memory ? workspace.stateFolder : join(root, "unused");
  return auditEnvironment({ ...bare, stateFolder }, dataset, dataset.environments[0]!);
}

async function everything(workspace: Workspace) {
  const { environments } = await openDataset(workspace, "quiz");
  const { cases } = environments[0]!;
  return {
    environments,
    loose: looseChecks(cases),
    audit: await auditOf(workspace).catch(refusal),
    status: await datasetStatus(workspace, "quiz"),
    disputes: await listDisputes(workspace, "quiz", { all: true }).catch(refusal),
    survey: await surveyDataset(workspace, "quiz").then(
      ({ dataset, ...survey }) => survey,
      refusal,
    ),
  };
}

async function expectAsFromNothing(steps: Step[]) {
  await restore();
  const standing = remembering(place.workspace);
  await everything(standing);
  for (const [at, one] of steps.entries()) {
    // As the console does, and as one command after another does.
    const via = at % 2 ? standing : place.workspace;
    await EDITS[one.edit](via, one).catch(refusal);
    const fromCache = await everything(remembering(place.workspace));
    const fromMemory = await everything(standing);
    const fromNothing = await everything(place.workspace);
    expect(fromCache).toEqual(fromNothing);
    expect(fromMemory).toEqual(fromNothing);
  }
}

test("after each kind of edit, what is remembered equals a computation from nothing", () => {
  const edits = Object.keys(EDITS) as Step["edit"][];
  return expectAsFromNothing(
    edits.map((edit, at) => ({ edit, id: IDS[at % 8]!, word: "maybe so", number: at % 2 })),
  );
});

test("so it does after any edits in any order", { tags: ["long"] }, () => {
  const steps = fc.array(step, { minLength: 3, maxLength: 8 });
  const { FUZZ_SCALE = 1, FUZZ_SEED = 1 } = process.env;
  return fc.assert(fc.asyncProperty(steps, expectAsFromNothing), {
    numRuns: 15 * +FUZZ_SCALE,
    seed: +FUZZ_SEED,
  });
});

/** The cases whose runs a new command has to read for an audit. */
async function casesRead() {
  await editCase("0", () => lineOf("0", "never"));
  const workspace = remembering(place.workspace);
  const dataset = await openForGrading(workspace, "quiz", PROVISIONAL);
  const { wanted = [] } = await beginAudit(workspace, dataset, dataset.environments[0]!);
  return wanted.map(({ caseId }) => caseId);
}

const ANSWERS = ".groundseal/cache/quiz/main/answers.jsonl";

test("only a changed case is read again, and one that a judge decides", async () => {
  await restore();
  expect(await casesRead()).toEqual(["0", "7"]);
});

test.each<[string, (text: string) => string]>([
  ["an altered value", (text) => text.replace('"accepted":false', '"accepted":true')],
  ["its end cut off", (text) => text.slice(0, -80)],
  ["nothing in it", () => ""],
  ["a later format", (text) => rehashed(text.replace('"format":1', '"format":2'))],
  ["other code behind it", (text) => rehashed(text.replace(/(?<="basis":")\w+/, sha256("")))],
])("a cache with %s is passed over", async (_, damage) => {
  await restore();
  await writeFile(path(ANSWERS), damage(await readFile(path(ANSWERS), "utf8")));
  expect(await casesRead()).toEqual(IDS);
});

function rehashed(text: string) {
  const body = text.slice(0, -65);
  return `${body}${sha256(body)}\n`;
}

test("the cache keeps nothing of earlier cases, or of an environment that is gone", async () => {
  await restore();
  await place.write(".groundseal/cache/quiz/gone/answers.jsonl", "");
  for (const word of ["one", "two"])
    await EDITS.correct(place.workspace, { id: "0", word } as Step);
  const lines = (await readFile(path(ANSWERS), "utf8")).trim().split("\n").slice(1, -1);
  expect(lines.flatMap((line) => JSON.parse(line)[0].split(",")).filter(Boolean)).toHaveLength(
    IDS.length - 1,
  );
  expect(existsSync(path(".groundseal/cache/quiz/gone"))).toBe(false);
});

test("a run that was damaged after it was tallied reaches no certificate", async () => {
  await restore();
  await EDITS.correct(place.workspace, { id: "0", word: "no" } as Step);
  const store = new Database(path(".groundseal/store.db"));
  store.exec("UPDATE runs SET cost_usd = 9 WHERE case_id = '5'");
  store.close();
  const pipeline = pipelineIn(place);
  await expect(
    pipeline.certify("quiz", { signer: place.signer, environment: "main" }),
  ).rejects.toMatchObject({ code: "run-changed" });
});

test("a signature that a killed command left alone goes with the next signing", async () => {
  await restore();
  const kill = `
    import fs from "node:fs";
    import { syncBuiltinESMExports } from "node:module";
    const { rename } = fs.promises;
    fs.promises.rename = (from, to) =>
      rename(from, to).then(() => to.endsWith(".sig") && process.kill(process.pid, "SIGKILL"));
    syncBuiltinESMExports();`;
  const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(kill)}`;
  const args = ["resolve", "quiz", "0", "--keep", "--reason", "Checked.", "--yes"];
  const env = { ...place.env, NODE_OPTIONS };
  await run(process.execPath, [packageFile("dist", "cli.js"), ...args], { cwd: place.root, env });
  const resolutions = async () =>
    (await readdir(path("certifications/quiz/v1"))).filter((name) => /^resolution/.test(name));
  expect(await resolutions()).toEqual([expect.stringMatching(/\.sig$/)]);

  const { statement } = await resolve(place.workspace, { case: "0", action: "keep", ...CITED });
  const name = statement!.split("/").at(-1);
  expect(await resolutions()).toEqual([name, `${name}.sig`]);
});
