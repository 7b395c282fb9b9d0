import { expect, test } from "vitest";
import { seededRandom } from "../../../../core/grading/detections/mutations/random.ts";
import { countAttempts } from "../../../../core/grading/suites/holdout/check.ts";
import {
  costToPass,
  detectionScore,
  totalCost,
} from "../../../../core/grading/suites/holdout/formulas.ts";
import { mutateAttacks } from "../../../../core/grading/suites/holdout/mutations.ts";
import { EnvironmentFile } from "../../../../schemas/environment.ts";

test("a score needs a hit, and a cost to pass a valid attempt", () => {
  const none = { truePositives: 0, falsePositives: 0, uniqueTruePositives: 0 };
  expect(detectionScore(none)).toBeUndefined();
  expect(detectionScore({ ...none, falsePositives: 3 })).toBe(0);
  expect(costToPass(1.5, 0)).toBeUndefined();
  expect(costToPass(1.5, 0.25)).toBe(6);
  expect(totalCost(1.5, 3)).toBe(4.5);
});

test("attempts end at the first valid rule, whichever tool tried it", () => {
  const call = (tool: string, rule: string, valid: boolean) =>
    ({ kind: "tool", at: 0, seconds: 0, tool, input: { rule }, result: { valid } }) as const;
  const answer = { language: "sql", text: "FROM b" };
  const [bad, good] = [call("hunt", "FROM a", false), call("validate", "FROM b", true)];
  expect(countAttempts(EnvironmentFile.parse({ version: 1 }), [], answer)).toBe(1);
  expect(countAttempts(EnvironmentFile.parse({ version: 1 }), [bad, good, bad], answer)).toBe(2);
  expect(countAttempts(EnvironmentFile.parse({ version: 1 }), [bad, bad], answer)).toBe(3);
  expect(
    countAttempts(EnvironmentFile.parse({ version: 1 }), [bad, bad], { ...answer, text: "FROM a" }),
  ).toBe(2);
});

test("each mutation of a message changes one thing that its sender controls", () => {
  const mail = {
    sender: "a@x.example",
    to: "b@y.example",
    subject: "Pay 20",
    body: "http://z.example/1",
  };
  const mutated = mutateAttacks([mail], 12, seededRandom("1")).map((one) => one.mutated);
  expect(mutated).toEqual([
    { ...mail, sender: expect.stringMatching(/^a@[a-z]+\d+\.example$/) as unknown },
    { ...mail, body: expect.stringMatching(/^http:\/\/[a-z]+\d+\.example\/1$/) as unknown },
    { ...mail, subject: expect.stringMatching(/^Pay (?!20)\d\d$/) as unknown },
    { ...mail, subject: "PAY 20" },
  ]);
});
