import canonicalize from "canonicalize";
import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson } from "../../../core/base/system/canonical-json.ts";

const name = fc.oneof(
  fc.constantFrom("", "a", "B", "9", "10", "-1", "__proto__", "toJSON", "é", "\\ud83d", "😀"),
  fc.constantFrom('"', "\\", "\n", "\u001f", "\u007f", "\u2028", "[]", " !#"),
  fc.string({ unit: "grapheme", maxLength: 3 }),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, undefined, true, -0, new Date(0)),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    name,
    fc.sparseArray(tie("value"), { maxLength: 3 }),
    fc.array(fc.tuple(name, tie("value")), { maxLength: 4 }).map(Object.fromEntries),
  ),
}));

test("any data is written as the reference implementation of RFC 8785 writes it", () => {
  fc.assert(
    fc.property(value, (data) => canonicalJson(data) === (canonicalize(data) ?? "")),
    { seed: 8785, numRuns: 5000 },
  );
});

test("members are sorted alike, however many there are", () => {
  const objects = fc.dictionary(name, fc.nat(), {
    maxKeys: 40,
    size: "max",
    noNullPrototype: true,
  });
  fc.assert(
    fc.property(objects, (data) => canonicalJson(data) === canonicalize(data)),
    { seed: 8785 },
  );
});

test("an object is written by its own names, whatever was written before it", () => {
  const alike = [{ b: 1, a: 2 }, { b: 1, c: 2 }, { b: 1 }, { b: 1, c: { b: 2, a: 3 } }, {}];
  expect(alike.map(canonicalJson).join(" ")).toBe(
    '{"a":2,"b":1} {"b":1,"c":2} {"b":1} {"b":1,"c":{"a":3,"b":2}} {}',
  );
});

test("names that are numbers are sorted as text", () => {
  expect(canonicalJson({ b: { 9: 1, 10: 2, "-": 3 }, a: 0 })).toBe(
    '{"a":0,"b":{"-":3,"10":2,"9":1}}',
  );
});

test("what RFC 8785 refuses keeps the text that stored hashes were made of", () => {
  expect(canonicalJson({ cut: "\ud83d" })).toBe(String.raw`escaped {"cut":"\"\\ud83d\""}`);
  expect(canonicalJson({ cost: NaN })).toBe('escaped {"cost":null}');
});
