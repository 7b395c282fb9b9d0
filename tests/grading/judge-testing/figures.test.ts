import { beforeAll, expect, test } from "vitest";
import { agreementOf } from "../../../core/grading/judge-testing/agreement.ts";
import { testSavedVerdicts } from "../../../core/grading/judge-testing/test-saved.ts";
import { cleanTrialsFor, upperBound } from "../../../core/grading/judge-testing/upper-bound.ts";
import { JudgeTest } from "../../../schemas/judge-test.ts";
import { temporaryWorkspace, type TemporaryWorkspace } from "../../support/workspace.ts";

let place: TemporaryWorkspace;
beforeAll(async () => {
  place = await temporaryWorkspace({ shared: true });
  return place.cleanup;
});

// The expected values come from summing the binomial terms in 28-digit decimal arithmetic.
test.each([
  [0, 29, 0.0981446277],
  [1, 46, 0.0990243168],
  [41, 213, 0.2423890898],
  [3000, 20000, 0.1542156415],
])("%i events in %i trials bound the rate at %f", (events, trials, bound) => {
  expect(upperBound(events, trials)).toBeCloseTo(bound, 8);
});

test("with no trials, or nothing but events, the rate may be anything", () => {
  expect([upperBound(0, 0), upperBound(7, 7)]).toEqual([1, 1]);
});

test("it takes 59 clean trials to show a rate below 5%", () => {
  expect(cleanTrialsFor(0.05)).toBe(59);
});

test("kappa discounts chance, and is absent when chance explains everything", () => {
  const cell = (count: number, label: string, verdict: string) =>
    Array(count).fill({ label, verdict });
  const agreed = cell(20, "pass", "pass");
  // Observed 0.7, by chance 0.5.
  const table = [
    ...agreed,
    ...cell(5, "pass", "fail"),
    ...cell(10, "fail", "pass"),
    ...cell(15, "fail", "fail"),
  ];
  expect(agreementOf(table).kappa).toBeCloseTo(0.4, 12);
  expect(agreementOf(agreed).kappa).toBeNull();
});

const EXAMPLES =
  "\uFEFFID;Subset;Criterion;Input;Output;Label\r\n007;a;c;q1;x;FAIL\r\n7;a;c;q2;;fail\r\n8;b;c;q3;z;Pass\r\n";
const VERDICTS = "example,judge,verdict\n007,J,Pass\n7,J,pass/fail\n8,J,fail\n8,K,pass\n";

async function score(examples: string, verdicts: string, judge = "J") {
  const { workspace, write } = place;
  const files = { file: await write("e.csv", examples), verdicts: await write("v.csv", verdicts) };
  return testSavedVerdicts(workspace, { judge, ...files });
}

test("saved verdicts are scored from spreadsheets, by kind, without a judge file", async () => {
  const result = JudgeTest.parse(await score(EXAMPLES, VERDICTS));
  expect(result).toMatchObject({
    examples: 3,
    falsePasses: 1,
    falseFails: 1,
    unsettled: 1,
    costUsd: null,
    fresh: 0,
  });
  expect(result.kinds).toMatchObject([
    { kind: "a", falsePassRate: 0.5, unsettled: 1 },
    { kind: "b", falsePassRate: null, falseFails: 1 },
  ]);
  expect(result.mistakes.map(({ id }) => id)).toEqual(["007", "8", "7"]);
});

test.each([
  [
    "an unknown label",
    EXAMPLES.replace("Pass", "maybe"),
    VERDICTS,
    "J",
    /e.csv:4: has the label "maybe"/,
  ],
  [
    "a repeated id",
    EXAMPLES.replace("007", "7"),
    VERDICTS,
    "J",
    /e.csv:3: has the id "7", as line 2/,
  ],
  ["a missing verdict", EXAMPLES, VERDICTS, "K", /e.csv:2: "007" has no verdict/],
  ["a second, different verdict", EXAMPLES, `${VERDICTS}8,J,pass\n`, "J", /v.csv:6: .* line 4/],
  ["a judge without verdicts", EXAMPLES, VERDICTS, "L", /no verdict by "L"/],
])("%s is refused, and named", async (_, examples, verdicts, judge, message) => {
  await expect(score(examples, verdicts, judge)).rejects.toThrow(message);
});
