import { expect, test } from "vitest";
import { contentKey, sha256 } from "../../../core/base/system/hash.ts";
import { runsDigester } from "../../../core/audit/disputes/runs-digest.ts";

const many = Array.from({ length: 300 }, (_, at) => ({
  id: sha256(`${at}`),
  family: `f${at % 3}`,
}));
const alike = ["c", "a", "b"].map((last) => ({ id: last.padStart(64, "0"), family: "f" }));

test.each([
  ["no runs", []],
  ["many runs", many],
  ["ids that begin alike", alike],
  ["a family that JSON escapes", [...many, { id: sha256(""), family: 'é "😀"\n' }]],
  ["half a surrogate pair", [...many, { id: sha256(""), family: "\ud83d" }]],
])("with %s, the digest is the key of the sorted list, as records have it", async (_, runs) => {
  const digester = runsDigester();
  for (const run of runs) digester.add(run);
  const listed = runs.map(({ id, family }) => `${id} ${family}`).sort();
  expect(await digester.digest()).toBe(contentKey("runs", listed));
});
