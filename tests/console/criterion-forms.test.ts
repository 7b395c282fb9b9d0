import { expect, test } from "vitest";
import { parse } from "yaml";
import {
  fieldsOf,
  revisedYaml,
  type Entries,
} from "../../console/page/disputes/criterion-forms.ts";
import { disputedCriterion } from "../../core/pipeline/resolving/disputed-criterion.ts";
import { Criterion } from "../../schemas/criterion.ts";

const revised = (written: object, entries: Entries) =>
  Criterion.parse(parse(revisedYaml(Criterion.parse(written), entries)));

test("a form changes what was entered, and keeps the settings that it has no field for", () => {
  const fact = { check: "fact", values: ["u229"], absent: { of: ["4625"] }, maxLength: 200 };
  const values = "u229\n192.0.2.2\nor 192.0.2.3\n\ncmd | more\n";
  expect(revised(fact, { values, together: true, maxLength: "" })).toEqual(
    Criterion.parse({
      check: "fact",
      values: ["u229", ["192.0.2.2", "192.0.2.3"], "cmd | more"],
      together: true,
      absent: { of: ["4625"] },
    }),
  );
});

test.each(["007", "1.10", "no", "a: b", "two\nlines\n"])(
  "the key %j stays as typed",
  (expected) => {
    expect(revised({ check: "exact", expected: "x" }, { expected })).toMatchObject({ expected });
  },
);

test("another check keeps the key and the common settings, and drops the old check's own", () => {
  const common = { id: "count", expected: "3", accept: ["4"], costly: "It pages someone." };
  const entries = { check: "number", tolerance: "0.5", pattern: "left over" };
  expect(revised({ ...common, check: "pattern", pattern: "\\d+" }, entries)).toEqual(
    Criterion.parse({ ...common, check: "number", tolerance: 0.5 }),
  );
});

test.each([["two\nlines"], ["first", "or else"], [" padded"]])(
  "a list that its field would alter is left to YAML: %j",
  (...values) => {
    const fields = fieldsOf(Criterion.parse({ check: "fact", values }), {});
    expect(fields.filter(({ fits }) => !fits).map(({ name }) => name)).toEqual(["values"]);
  },
);

test.each([
  ["cited: no event has the id 7.", "cited"],
  ['The 2 strongest variants all fail cited in the same way: "It fail verdict here".', "cited"],
  ["The judge passed weak on cited for a reply of 3 characters.", "cited"],
  ['2 of 3 runs, from 2 families, answered "benign", which the truth rejects.', "verdict"],
  ["Drawn at random for a spot check.", "fact"],
])("the criterion that a dispute is about follows from its reason: %s", (reason, expected) => {
  const failed = { accepted: false, runs: 1, variants: [], families: [] };
  const answers = [
    { ...failed, criterion: "verdict", answer: "benign", weight: 2 },
    { ...failed, criterion: "fact", answer: null, weight: 3 },
  ];
  expect(disputedCriterion({ reason, answers }, ["verdict", "fact", "cited"])).toBe(expected);
});
