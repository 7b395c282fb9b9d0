import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { parseCaseFile } from "../../../core/dataset/loading/case-files.ts";
import { replaceCriterion, reviseCase } from "../../../core/pipeline/resolving/revise-case.ts";
import type { ResolutionRequest } from "../../../core/pipeline/resolving/request.ts";
import { editCases, rewriteCases } from "../../../core/pipeline/resolving/rewrite-case-files.ts";
import type { Case } from "../../../schemas/case.ts";
import { exactCase } from "../../grading/graded-dataset.ts";

type Change = Pick<ResolutionRequest, "action" | "value">;
const correct = (value: string): Change => ({ action: "correct", value });
const accept = (value: string): Change => ({ action: "also-accept", value });
const revise = (value: string): Change => ({ action: "revise", value });
const DROP: Change = { action: "drop" };

/** The file's bytes after case `x` is resolved, or nothing if it is gone. */
function resolved(name: string, content: string | Buffer, ...changes: Change[]) {
  const change = (before: Case | null, { action, value }: Change) => {
    const edit = action === "revise" ? replaceCriterion : reviseCase;
    return action === "drop"
      ? null
      : edit(before!, { case: "x", reason: "", action, value }).revised!;
  };
  const edits = parseCaseFile(name, Buffer.from(content)).cases.map(({ line, content }) => ({
    line,
    before: content,
    after: content.id === "x" ? changes.reduce(change, content) : content,
  }));
  return rewriteCases(name, Buffer.from(content), edits);
}

const block = (key: string) =>
  `# About x\nid: x\ntask:\n    input:   'Why?'  # odd\ntruth:\n  criteria:\n  - check: exact\n    ${key}\n# End\n`;

test.each([
  ["expected: a  # why", [correct("b")], "expected: b  # why"],
  ["expected: 'a'", [correct("it's")], "expected: 'it''s'"],
  ["expected: a", [correct("b: #c")], 'expected: "b: #c"'],
  ["expected: a", [correct("007")], 'expected: "007"'],
  ["expected: 1.10", [correct("1.20")], "expected: 1.20"],
  ["expected:", [correct("b")], "expected: b"],
  ["expected: |\n      a\n      a", [correct("b")], 'expected: "b"'],
  ["expected: a # why", [accept("b")], "expected: a # why\n    accept: [b]"],
  ["expected: a", [correct("b"), accept("c"), accept("d")], "expected: b\n    accept: [c, d]"],
  ["expected: a\n    accept: []", [accept("b")], "expected: a\n    accept: [b]"],
  ["expected: a\n    accept: [ b ]", [accept("c")], "expected: a\n    accept: [ b, c ]"],
  [
    "expected: a\n    accept:\n     - b # why",
    [accept("c")],
    "expected: a\n    accept:\n     - b # why\n     - c",
  ],
])("YAML %j is edited in its own style", (before, changes, after) => {
  expect(String(resolved("x.yaml", block(before), ...changes))).toBe(block(after));
});

test("UTF-16, its byte-order mark and CRLF are kept", () => {
  const saved = (text: string) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le");
  expect(resolved("x.yaml", saved(block("expected: a")), accept("é"))).toEqual(
    saved(block("expected: a\n    accept: [é]")),
  );
});

const item = (id: string) => stringify([exactCase(id, "a")]);
const line = (id: string, key = '"a"') =>
  `{"id":"${id}","task":{"input":"\\u00e9 ${id}"},"truth":{"criteria":[{"check":"exact","expected":${key}}]}}`;

test.each([
  [
    "x.yaml",
    `${item("w")}${item("x")}\n# About y\n${item("y")}`,
    DROP,
    `${item("w")}\n# About y\n${item("y")}`,
  ],
  ["x.yaml", `# Top\n${item("w")}${item("x")}`.trimEnd(), DROP, `# Top\n${item("w")}`],
  ["x.yaml", `[${line("x")}, ${line("y")}]`, DROP, `[${line("y")}]`],
  ["x.yaml", `[${line("w")}, ${line("x")}]`, DROP, `[${line("w")}]`],
  [
    "x.jsonl",
    `${line("w")}\r\n\r\n${line("x")}\r\n${line("y")}`,
    DROP,
    `${line("w")}\r\n\r\n${line("y")}`,
  ],
  [
    "x.jsonl",
    `${line("w")}\r\n${line("x", "1.10")}\r\n`,
    correct("b"),
    `${line("w")}\r\n${line("x", '"b"')}\r\n`,
  ],
  ["x.jsonl", line("x"), accept('"b"'), line("x", '"a","accept":["\\"b\\""]')],
])("the other cases of %s keep their bytes (%#)", (name, before, change, after) => {
  expect(String(resolved(name, before, change))).toBe(after);
});

test("a file goes with its last case", () => {
  expect(resolved("x.yaml", block("expected: a"), DROP)).toBeUndefined();
});

test("a truth that another case shares is not changed for both", () => {
  const shared = `- { id: x, task: { input: X }, truth: &t { criteria: [{ check: exact, expected: a }] } }
- { id: y, task: { input: Y }, truth: *t }\n`;
  expect(() => resolved("x.yaml", shared, correct("b"))).toThrow(/anchor/);
});

test("any text can be written as a key and reads back exactly", () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.string(), fc.constantFrom("null", "1e3"));
  const layouts = fc.constantFrom(block("expected: a"), block("expected: 'a'"), line("x"));
  const read = (yaml: string) => parseCaseFile("x.yaml", Buffer.from(yaml)).cases[0]!.content;
  const roundTrips = fc.property(layouts, text, text, (layout, expected, other) => {
    const before = read(layout);
    const criteria = [{ ...before.truth.criteria[0]!, expected, accept: [other] }];
    const after = { ...before, truth: { criteria } };
    expect(read(editCases(layout, [{ before, after }]))).toEqual(after);
  });
  fc.assert(roundTrips, { seed: 1, numRuns: 500 });
});

const criterion = (text: string) =>
  `id: x\ntask: { input: Why }\ntruth:\n  criteria:\n    - ${text}\nnotes: Kept\n`;

test.each([
  [
    "check: exact # why\n      expected: '3'",
    "{ check: number, expected: 3, tolerance: 0.5 }",
    "check: number # why\n      expected: '3'\n      tolerance: 0.5",
  ],
  [
    "field: f\n      check: exact\n      description: Old # gone\n      expected: a # stays",
    "check: exact\nexpected: a",
    "check: exact\n      expected: a # stays",
  ],
  [
    "check: exact\n      accept:\n        - b\n        - c\n      expected: a",
    '{"check": "exact", "expected": "a", "accept": ["c, d"]}',
    'check: exact\n      accept: ["c, d"]\n      expected: a',
  ],
  [
    "{ id: v, check: exact, expected: a, field: f }",
    '{ check: contains, expected: a, description: "Two\\nlines" }',
    '{ id: v, check: contains, expected: a, description: "Two\\nlines" }',
  ],
  [
    "{ check: exact, expected: a }",
    "{ check: detection, attacks: [dump] }",
    "{ check: detection, id: answer, attacks: [dump] }",
  ],
])("a revision touches only the fields that differ (%#)", (before, revision, after) => {
  expect(String(resolved("x.yaml", criterion(before), revise(revision)))).toBe(criterion(after));
});

test("a revision keeps JSON Lines JSON", () => {
  const after = resolved("x.jsonl", line("x"), revise("{ check: set, expected: a, field: f }"));
  expect(JSON.parse(String(after)).truth.criteria).toEqual([
    { check: "set", expected: "a", field: "f" },
  ]);
});

test.each([
  ["{ check: exact }", /expected: is missing/],
  ["{ check: number, expected: many }", /not one decimal/],
  ["{ id: other, check: exact, expected: b }", /no criterion other/],
])("the revision %s is refused", (revision, message) => {
  expect(() => resolved("x.yaml", line("x"), revise(revision))).toThrow(message);
});
