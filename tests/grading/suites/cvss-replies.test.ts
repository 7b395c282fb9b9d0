import { expect, test } from "vitest";
import { readCvssScore, readCvssVector } from "../../../core/grading/reading/cvss.ts";

test.each([
  "9,8",
  "__9.8__",
  "9.8 - critical, because 5.9 and 3.9 add up to it",
  "| Base Score | 9.8 |\n| Impact | 5.9 |",
  '{"cvss": 9.8, "version": "3.1"}',
])("the score in %j is read", (reply) => {
  expect(readCvssScore(reply)).toBe(9.8);
});

const REMOTE = "AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H";
const LOCAL = "AV:L/AC:L/PR:N/UI:R/S:U/C:H/I:H/A:H";

test.each([",", ", ", " ", "; "])("a vector's parts may be separated by %j", (separator) => {
  const listed = (vector: string) => vector.replaceAll("/", separator);
  for (const reply of [
    listed(REMOTE),
    listed(`CVSS:3.1/${REMOTE}`),
    `It is ${listed(REMOTE).replaceAll(":", ": ")}, a bad one.`,
    listed(`${LOCAL}/${REMOTE}`),
    `${REMOTE}, though ${listed("AV:L/PR:H")} was considered.`,
  ])
    expect(readCvssVector(reply), reply).toBe(9.8);
  expect(readCvssVector(listed(REMOTE.slice(0, -4)))).toBeUndefined();
  expect(readCvssVector(listed(REMOTE), REMOTE)).toBeUndefined();
  expect(readCvssScore(`CVSS: 7.5 ${listed(REMOTE)}`)).toBe(7.5);
});
