import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { openDisputes } from "../../../core/audit/disputes/disputes.ts";
import { openForGrading } from "../../../core/grading/grades/open-for-grading.ts";
import { exactCase, PROVISIONAL } from "../../grading/graded-dataset.ts";
import { audit, auditedQuiz, CASES_FILE } from "./audited-quiz.ts";

const withCriterion = (id: string, input: string, criterion: object) => ({
  id,
  task: { input },
  truth: { criteria: [criterion] },
});

test.each([
  ["two families agree and nobody passes", { a: "no", b: "No" }, true],
  ["two families outweigh the one that passes", { a: "no", b: "no", c: "yes" }, true],
  ["three models of one family pass", { a: "no", b: "no", c1: "yes", c2: "yes", c3: "yes" }, true],
  ["more families pass than agree", { a: "no", b: "no", c: "yes", d: "yes", e: "yes" }, false],
  ["only one family agrees with itself", { a1: "no", a2: "no", a3: "no" }, false],
  ["families fail in different ways", { a: "no", b: "maybe" }, false],
  ["no reply holds an answer", { a: "", b: "", c: "" }, undefined],
  ["everyone passes", { a: "yes", b: "yes" }, undefined],
])(
  "a finding is raised, kept below the threshold or absent when %s",
  async (_, answers, raised) => {
    const { audited } = await auditedQuiz([exactCase("1", "yes")], { 1: answers });
    expect(audited.findings[0]?.raised).toBe(raised);
  },
);

test("wider agreement ranks higher, and says who answered what", async () => {
  const { audited } = await auditedQuiz([exactCase("split", "yes"), exactCase("all", "yes")], {
    split: { a1: "no", a2: "yes", b: "no", c: "no" },
    all: { a1: "no", a2: "no", b: "no", c: "no" },
  });
  expect(audited.findings.map((finding) => finding.case)).toEqual(["all", "split"]);
  expect(audited.findings[1]?.answers).toMatchObject([
    { answer: "no", accepted: false, weight: 2.5, variants: ["a1", "b", "c"] },
    { answer: "yes", accepted: true, weight: 0.5, variants: ["a2"], families: ["a"] },
  ]);
});

test("unreadable and conflicting keys are disputes without any run", async () => {
  const { audited } = await auditedQuiz([
    withCriterion("twin-1", "Same?", { check: "exact", expected: "yes" }),
    withCriterion("twin-2", "Same?", { check: "exact", expected: "no" }),
    withCriterion("alike-1", "Alike?", { check: "exact", expected: "Yes" }),
    withCriterion("alike-2", "Alike?", { check: "exact", expected: "yes " }),
    withCriterion("words", "How many?", { check: "number", expected: "several" }),
  ]);
  expect(audited.findings.map((finding) => [finding.case, finding.kind, finding.raised])).toEqual([
    ["words", "invalid-key", true],
    ["twin-1", "conflicting-keys", true],
    ["twin-2", "conflicting-keys", true],
  ]);
});

test("coverage is that of the least tested case", async () => {
  const { audited } = await auditedQuiz([exactCase("1", "yes"), exactCase("2", "yes")], {
    1: { a: "yes", b: "yes" },
    2: { a: "yes" },
  });
  expect(audited.coverage).toEqual({
    cases: 2,
    runs: 3,
    families: ["a", "b"],
    fewestFamilies: 1,
    variants: [
      { name: "a", family: "a", runs: 2, rounds: 1 },
      { name: "b", family: "b", runs: 1, rounds: 0 },
    ],
  });
});

test("the record does not depend on the order in which runs were imported", async () => {
  const cases = [exactCase("1", "yes")];
  const forwards = await auditedQuiz(cases, { 1: { a: "no", b: "no", c: "x", d: "y" } });
  const backwards = await auditedQuiz(cases, { 1: { d: "y", c: "x", b: "no", a: "no" } });
  expect(backwards.audited.id).toBe(forwards.audited.id);
});

test("a record is written only when there is something new to record", async () => {
  const place = await auditedQuiz([exactCase("1", "yes")], { 1: { a: "no" } });
  const before = await place.records();
  expect((await audit(place.workspace)).id).toBe(place.audited.id);

  await place.answer({ 1: { b: "no" } });
  const dataset = await openForGrading(place.workspace, "quiz", PROVISIONAL);
  expect(await openDisputes(place.workspace, dataset)).toMatchObject([{ case: "1" }]);
  expect(await place.records()).toEqual(before);

  await audit(place.workspace);
  expect(await place.records()).toHaveLength(before.length + 1);
});

test("in a clone, an audit stands, and an edit cannot make its disputes vanish", async () => {
  const place = await auditedQuiz([exactCase("1", "yes"), exactCase("2", "yes")], {
    1: { a: "no", b: "no" },
    2: { a: "no", b: "no" },
  });
  const clone = await place.clone();
  const edit = (cases: object[]) => writeFile(join(clone.root, CASES_FILE), stringify(cases));
  expect((await audit(clone)).id).toBe(place.audited.id);

  await edit([exactCase("1", "maybe"), exactCase("2", "no")]);
  const carried = await audit(clone);
  expect(carried.findings).toMatchObject([{ case: "1", raised: true }]);
  expect(carried.coverage).toEqual(place.audited.coverage);

  await edit([exactCase("1", "maybe"), { ...exactCase("2", "no"), task: { input: "Another" } }]);
  expect((await audit(clone)).coverage).toMatchObject({ runs: 0, fewestFamilies: 0 });
});

test("in a clone, an edit closes no dispute that rests on the runs of undisputed cases", async () => {
  const cases = ["1", "2", "3", "4", "5"].map((id) => exactCase(id, "yes"));
  const right = { a: "yes", b: "yes", c: "yes", d: "yes" };
  const place = await auditedQuiz(cases, {
    1: { a: "no", b: "no", c: "perhaps", d: "never" },
    2: { ...right, c: "late", d: "soon" },
    3: { a: "off", b: "off", c: "off", d: "off" },
    4: right,
    5: right,
  });
  const raised = ({ findings }: typeof place.audited) =>
    Object.fromEntries(findings.filter((one) => one.raised).map((one) => [one.case, one.kind]));
  expect(raised(place.audited)).toEqual({ 1: "shared-failure", 3: "rejected-answer" });

  const clone = await place.clone();
  await writeFile(join(clone.root, CASES_FILE), stringify(cases.with(2, exactCase("3", "on"))));
  expect(raised(await audit(clone))).toEqual({ 1: "shared-failure", 3: "rejected-answer" });
});

test("whoever holds the runs tests a key again that was edited in a clone", async () => {
  const place = await auditedQuiz([exactCase("1", "yes")], { 1: { a: "yes", b: "yes" } });
  const clone = await place.clone();
  await writeFile(join(clone.root, CASES_FILE), stringify([exactCase("1", "no")]));
  await audit(clone);
  await place.takeFrom(clone);
  expect((await audit(place.workspace)).findings).toMatchObject([{ case: "1", raised: true }]);
});

test("the record samples passes and undisputed cases", async () => {
  const { audited } = await auditedQuiz([exactCase("sound", "yes"), exactCase("wrong", "yes")], {
    sound: { a: "Yes", b: "no" },
    wrong: { a: "no", b: "no" },
  });
  expect(audited.sample).toMatchObject({
    undisputed: ["sound"],
    passes: [{ case: "sound", variant: "a", reply: "Yes" }],
  });
});
