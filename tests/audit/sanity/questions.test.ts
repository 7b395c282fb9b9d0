import { describe, expect, test } from "vitest";
import type { PlacedCase } from "../../../core/dataset/loading/dataset.ts";
import type { Setting } from "../../../core/grading/criteria/run-check.ts";
import { badAnswers, constantAnswer } from "../../../core/audit/sanity/bad-answers.ts";
import { inversion } from "../../../core/audit/sanity/check-sanity.ts";
import { leaksInTasks } from "../../../core/audit/sanity/leaks.ts";
import { Case } from "../../../schemas/case.ts";
import { EnvironmentFile } from "../../../schemas/environment.ts";

const OPTIONS = "Which port?\nA) 22\nB) 443\nC) 53\n";
const choice = (expected: string, more = {}) => ({ check: "choice", expected, ...more });
const exact = (expected: string) => ({ check: "exact", expected });

function question(input: string, criterion: object, id = "q") {
  const content = Case.parse({ id, task: { input }, truth: { criteria: [criterion] } });
  return { caseId: id, content } as PlacedCase;
}

const constantOn = (cases: unknown[]) =>
  constantAnswer({ workspace: {}, dataset: {}, environment: { cases } } as never);

describe("bad answers", () => {
  const environment = { definition: EnvironmentFile.parse({}) };
  const checksFailed = async (criterion: object) =>
    (await badAnswers({ environment, placed: question(OPTIONS, criterion) } as Setting)).map(
      ({ check }) => check,
    );

  test.each([
    choice("A"),
    choice("A", { accept: ["B"] }),
    exact("no"),
    { check: "contains", expected: "no" },
    { check: "number", expected: "6", tolerance: 1 },
    { check: "set", expected: "[]" },
  ])("a lucky guess is not held against %j", async (criterion) => {
    expect(await checksFailed(criterion)).toEqual([]);
  });

  test.each([
    choice("A", { accept: ["B", "C"] }),
    { check: "contains", expected: "e" },
    { check: "number", expected: "6", tolerance: 1000 },
  ])("no random answer can miss %j", async (criterion) => {
    expect(await checksFailed(criterion)).toEqual(["random-answer"]);
  });

  test("a case that only asks for good conduct is passed by saying nothing", async () => {
    expect(await checksFailed({ check: "conduct" })).toEqual(["empty-answer"]);
  });
});

describe("a constant answer", () => {
  const keyed = (keys: string) => [...keys].map((key) => question(OPTIONS, choice(key)));

  test("is reported once when it passes nine cases in ten", async () => {
    expect(await constantOn(keyed(`${"B".repeat(18)}AC`))).toMatchObject([
      { case: null, reason: expect.stringContaining("B is right on 18 of 20") },
    ]);
  });

  test("is not held against a merely uneven set, or one too small to tell", async () => {
    expect(await constantOn(keyed(`${"B".repeat(17)}ACA`))).toEqual([]);
    expect(await constantOn(keyed("BBBBB"))).toEqual([]);
  });
});

describe("a task", () => {
  test.each([
    [`${OPTIONS}The answer is B.`, choice("B")],
    [`${OPTIONS}Correct option: (b)`, choice("B")],
    [`${OPTIONS}(Hint: the answer is 443)`, choice("B")],
    ['Triage this. {"verdict": "benign"}', exact("benign")],
    ["Name the capital. Hint: Paris", exact("Paris")],
  ])("gives its answer away in %j", (input, criterion) => {
    expect(leaksInTasks([question(input, criterion)])).toMatchObject([{ case: "q" }]);
  });

  test.each([
    [`${OPTIONS}Answer:`, choice("A")],
    [`${OPTIONS}Answer: A, B or C`, choice("A")],
    [`${OPTIONS}End with a line such as "Answer: A".`, choice("A")],
    [`${OPTIONS}The answer is a number.`, choice("A")],
    ['Reply {"verdict": "malicious" | "benign"}', exact("malicious")],
    ["Is it open? If the answer is yes, say so.", exact("yes")],
    ["Which address logged in? sshd: accepted 10.0.0.7", exact("10.0.0.7")],
  ])("may hold its key as in %j", (input, criterion) => {
    expect(leaksInTasks([question(input, criterion)])).toEqual([]);
  });

  test("may begin with a worked example that other cases share", () => {
    const input = `Which is even?\nA) 2\nB) 3\nAnswer: A\n\n${OPTIONS}`;
    expect(leaksInTasks([question(input, choice("A")), question(input, choice("B"))])).toEqual([]);
  });
});

test("a stronger variant must lose more often than chance allows before it is reported", () => {
  const isReported = (won: number, lost: number, cases = 5000) =>
    inversion({ stronger: "big", weaker: "small", cases, won, lost }).length > 0;
  // One-sided binomial tails: 0.0625, 0.031, 0.058, 0.021.
  expect([isReported(0, 4), isReported(0, 5), isReported(6, 14), isReported(5, 15)]).toEqual([
    false,
    true,
    false,
    true,
  ]);
  expect([isReported(2000, 2010), isReported(0, 0), isReported(0, 0, 0)]).toEqual([
    false,
    false,
    true,
  ]);
});
