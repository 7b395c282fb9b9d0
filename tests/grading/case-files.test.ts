import { expect, test } from "vitest";
import { parseCaseFile } from "../../core/dataset/loading/case-files.ts";
import { Case } from "../../schemas/case.ts";
import { KeyedCriterion } from "../../schemas/criterion.ts";

const caseWith = (...criteria: object[]) => ({
  id: "one",
  tier: 2,
  task: { input: "Why?", clock: "2024-03-02T00:00:00Z" },
  truth: { criteria },
});
const read = (content: object) => parseCaseFile("a.jsonl", Buffer.from(JSON.stringify(content)));

const criteria = [
  ...KeyedCriterion.options
    .map(({ shape }) => shape.check.value)
    .map((check) => ({ check, expected: "1", ...(check === "pattern" && { pattern: "\\d" }) })),
  { check: "json-schema", schema: { type: "object" } },
];

test.each(criteria)("a line with a $check check reads as the schema of a case says", (one) => {
  const { lines, ...file } = read(caseWith(one));
  expect(file).toStrictEqual({
    cases: [{ line: 1, content: Case.parse(caseWith(one)) }],
    problems: [],
  });
});

test.each([
  [caseWith(), /needs at least one criterion/],
  [caseWith({ check: "exact", expected: "1", extra: 1 }), /extra/],
  [{ ...caseWith({ check: "exact", expected: "1" }), extra: 1 }, /extra/],
])("a line that breaks the schema is refused", (content, message) => {
  expect(read(content)).toMatchObject({
    cases: [],
    problems: [{ message: expect.stringMatching(message) }],
  });
});
