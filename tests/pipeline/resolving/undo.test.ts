import { rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { showPreview } from "../../../cli/views/resolving.ts";
import { showStanding } from "../../../cli/views/standing.ts";
import { readRecords } from "../../../core/base/records.ts";
import { openWorkspace } from "../../../core/base/workspace.ts";
import { takeSnapshot } from "../../../core/dataset/integrity.ts";
import { openDataset } from "../../../core/grading/datasets.ts";
import { undoAll } from "../../../core/pipeline/resolving/undoing/undo.ts";
import { datasetStatus, toDosOf } from "../../../core/pipeline/certifying.ts";
import { previewResolutions, resolveCases } from "../../../core/pipeline/reviewing.ts";
import { CASES_FILE } from "../../audit/disputes/audited-quiz.ts";
import { jsonLines } from "../../environments/evidence-workspace.ts";
import { EVENTS, GOOD, LABELS, where } from "../../grading/detections/detection-lab.ts";
import { exactCase } from "../../grading/graded-dataset.ts";
import { sharedQuiz } from "./disputed-quiz.ts";

const LABEL_FILE = "datasets/quiz/main/hidden/labels.csv";
const hunt = (id: string) => ({
  id,
  task: { input: `Detect ${id}.` },
  truth: { criteria: [{ check: "detection", attacks: ["dump"], reference: GOOD }] },
});
const disputed = sharedQuiz(
  [exactCase("1", "yes"), exactCase("2", "yes"), hunt("hunt"), hunt("chase")],
  { 1: { a: "no", b: "no" }, hunt: { a: where("id IN (3, 7)"), b: GOOD } },
  {
    "environment.yaml":
      "clock: 2024-03-02T00:00:00Z\ntables: { events: { files: [evidence/*], id: id } }",
    "evidence/events.ndjson": jsonLines(...EVENTS),
    "hidden/labels.csv": LABELS.trimEnd(),
  },
);
const why = { reason: "Checked.", sources: ["https://example.com/source"] };
const undo = (id: string) => ({ case: id, action: "undo", reason: "A slip." }) as const;
const correct = (id: string, value: string) =>
  ({ ...why, case: id, action: "correct", value }) as const;
const label = (id: string, event: string, value: string, attack?: string) =>
  ({ case: id, action: "label", event, value, attack, reason: "Read." }) as const;
const hashOf = async ({ workspace }: any) => (await takeSnapshot(workspace, "quiz")).hash;

test("undos walk back through a case's resolutions, reopen its dispute and delete no record", async () => {
  const place = await disputed();
  const start = await hashOf(place);
  const corrected = await place.resolve([correct("1", "no")]);
  await place.resolve([{ ...why, case: "1", action: "drop" }]);
  const records = await place.records();

  const preview = showPreview(await previewResolutions(place.workspace, "quiz", [undo("1")]));
  expect(preview).toMatch(/undo the last resolution \(drop\)[^]*had signed: drop the case/);
  expect((await place.resolve([undo("1")])).hash).toBe(corrected.hash);
  expect(await place.resolve([undo("1")])).toMatchObject({
    hash: start,
    flips: [{ to: "failed" }, { to: "failed" }],
  });
  expect(await place.states()).toMatchObject({ 1: "open" });
  expect(await place.records()).toEqual(expect.arrayContaining(records));
  await expect(place.resolve([undo("1")])).rejects.toThrow(/no resolution to undo/);
  await expect(place.resolve([undo("9")])).rejects.toThrow(/has no case "9"/);
  expect((await place.resolve([correct("1", "no")])).statement).not.toBeNull();
});

test("a fresh clone undoes a drop whose earlier bytes were never committed", async () => {
  const place = await disputed();
  const start = await hashOf(place);
  await place.resolve([{ ...why, case: "2", action: "drop" }]);
  await place.git("add", "--all");
  await place.git("commit", "--message", "Share");
  await place.git("clone", ".", join(place.folder, "clone"));
  const clone = await openWorkspace(join(place.folder, "clone"));
  onTestFinished(clone.close);
  const { signer } = place;
  expect((await resolveCases(clone, "quiz", [undo("2")], { signer })).hash).toBe(start);
});

test("an undo that was killed after signing is finished, and takes back nothing more", async () => {
  const place = await disputed();
  const { hash } = await place.resolve([correct("1", "no")]);
  await place.resolve([correct("1", "maybe")]);
  const unfinished = await place.read(CASES_FILE);
  await place.resolve([undo("1")]);
  await place.write(CASES_FILE, unfinished);
  expect(await place.resolve([undo("1")])).toMatchObject({ statement: null, hash });
});

test("an undo loses no later edit, and shares no signature with other actions", async () => {
  const place = await disputed();
  await place.resolve([correct("1", "nope")]);
  const text = await place.read(CASES_FILE);
  await expect(place.resolve([undo("1"), correct("2", "no")])).rejects.toThrow(/cannot share/);
  await place.write(CASES_FILE, text.replace("nope", "nope # mine"));
  await expect(place.resolve([undo("1")])).rejects.toThrow(/comments or layout/);
  await place.write(CASES_FILE, text.replace("nope", "never"));
  await expect(place.resolve([undo("1")])).rejects.toThrow(/was edited since/);
});

test(
  "a label is given, replaced and undone, and its event waits in the status meanwhile",
  { tags: ["long"] },
  async () => {
    const place = await disputed();
    const start = await hashOf(place);
    const status = () => datasetStatus(place.workspace, "quiz");
    const waiting = await status();
    expect(showStanding(waiting)).toMatch(/1 event waits for a label[^]*groundseal labels quiz/);
    const toDos = toDosOf(waiting, { name: "a", roles: ["auditor"] });
    expect(toDos).toContainEqual(expect.objectContaining({ title: "Label 1 event", isMine: true }));

    await place.resolve([label("hunt", "7", "benign")]);
    expect((await status()).waitingEvents).toBeUndefined();
    const slip = [label("chase", "7", "malicious", "dupm")];
    expect(showPreview(await previewResolutions(place.workspace, "quiz", slip))).toMatch(
      /"dupm" is a new attack. The labels so far name .*dump/,
    );
    expect(await place.resolve([label("chase", "7", "malicious", "dump")])).toMatchObject({
      resolutions: [{ was: "benign" }],
      flips: [{ from: "failed", to: "passed" }],
    });
    await expect(place.resolve([undo("hunt")])).rejects.toThrow(/a later label replaces it/);
    expect((await place.resolve([undo("chase")])).flips).toMatchObject([{ to: "failed" }]);
    expect((await place.resolve([undo("hunt")])).hash).toBe(start);
    expect(await place.read(LABEL_FILE)).toBe(LABELS.trimEnd());
  },
);

test(
  "a sealed key and a sealed label are restored as they were written",
  { tags: ["long"] },
  async () => {
    const place = await disputed();
    const environment = "datasets/quiz/main/environment.yaml";
    await place.write(environment, `${await place.read(environment)}\nexternal: [evidence/*]\n`);
    const start = await hashOf(place);
    const sealed = await place.resolve([correct("1", "FirstSecret")]);
    const { statement } = await place.resolve([
      correct("1", "SecondSecret"),
      label("hunt", "7", "benign"),
    ]);
    expect(await place.read(statement!)).not.toMatch(/(First|Second)Secret/);
    expect((await place.resolve([undo("1"), undo("hunt")])).hash).toBe(sealed.hash);
    await rm(join(place.root, "datasets/quiz/main/evidence/.sealed"), { recursive: true });
    expect((await place.resolve([undo("1")])).hash).toBe(start);
  },
);

test("what the first release signed is undone from the store, or refused with the cause", async () => {
  const place = await disputed();
  const { workspace } = place;
  const original = await place.read(CASES_FILE);
  await place.resolve([
    correct("1", "no"),
    { ...why, case: "2", action: "drop" },
    label("hunt", "7", "benign"),
  ]);
  const { statements } = await readRecords(workspace, "quiz");
  const released = statements.map((statement) => ({ ...statement, earlier: undefined }));
  const dataset = await openDataset(workspace, "quiz");
  const attempt = (ids: string[], signed: any = released) =>
    undoAll(
      workspace,
      dataset,
      signed,
      ids.map((id) => ({ ...undo(id), evidence: [] })),
    );

  expect((await attempt(["2", "1"])).files[0].bytes?.toString()).toBe(original);
  await expect(attempt(["hunt"])).rejects.toThrow(/does not say which row/);
  const elsewhere = released.map((statement) => ({ ...statement, subjects: ["0".repeat(64)] }));
  await expect(attempt(["2"], elsewhere)).rejects.toThrow(/does not have the earlier file/);
});
