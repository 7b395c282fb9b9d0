import { expect, test } from "vitest";
import { parseCase, parserSharingTruths } from "../../core/dataset/loading/case-lines.ts";
import { Case } from "../../schemas/case.ts";

const TRUTH = '{"criteria":[{"check":"exact","expected":"a"}]}';
const OTHER = '{"criteria":[{"check":"exact","expected":"b"}]}';
const START = '{"id":"1","task":{"input":"Why?"}';

test("cases whose lines end alike share one truth", () => {
  const parse = parserSharingTruths();
  const [first, second] = [START, START.replace("1", "2")].map((start) =>
    parse(`${start}, "truth": ${TRUTH}}`),
  );
  expect([first?.id, second?.id]).toEqual(["1", "2"]);
  expect(second?.truth).toBe(first?.truth);
});

test.each([
  ["the usual order", `${START},"truth":${TRUTH}}`, true],
  ["a member after the truth", `${START},"truth":${TRUTH},"tier":2}`, true],
  ["the truth first", `{"truth":${TRUTH},${START.slice(1)}}`, true],
  ["the truth twice", `{"truth":${OTHER},${START.slice(1)},"truth":${TRUTH}}`, true],
  ["the word in a text", `${START},"notes":"a,\\"truth\\":b","truth":${TRUTH}}`, true],
  ["a judge", `${START},"truth":{"criteria":[{"check":"judge","criterion":"Kind?"}]}}`, true],
  ["a truth within the task", `{"id":"1","task":{"input":"Why?","truth":${TRUTH}}`, false],
  ["an unknown member", `${START},"level":2,"truth":${TRUTH}}`, false],
  ["a space that JSON lacks", `${START},\u00a0"truth":${TRUTH}}`, false],
  ["text after its end", `${START},"truth":${TRUTH}}}`, false],
])("a line with %s is read as the schema reads it", (_, line, isCase) => {
  const expected = isCase ? JSON.stringify(Case.parse(JSON.parse(line))) : undefined;
  for (const parse of [parseCase, parserSharingTruths()])
    expect(JSON.stringify(parse(line))).toBe(expected);
});
