import { expect, test } from "vitest";
import { readCvssScore } from "../../core/grading/reading/cvss.ts";

test.each([
  "9,8",
  "__9.8__",
  "9.8 - critical, because 5.9 and 3.9 add up to it",
  "| Base Score | 9.8 |\n| Impact | 5.9 |",
  '{"cvss": 9.8, "version": "3.1"}',
])("the score in %j is read", (reply) => {
  expect(readCvssScore(reply)).toBe(9.8);
});
