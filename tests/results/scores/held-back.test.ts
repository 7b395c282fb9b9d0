import { expect, it } from "vitest";
import type { PlacedCase } from "../../../core/dataset/loading/dataset.ts";
import { discreet, discreetOnCase, WITHHELD } from "../../../core/results/scores/discretion.ts";
import { heldBackIds, isHeldBack } from "../../../core/results/scores/held-back.ts";

const ids = Array.from({ length: 2000 }, (_, id) => `case-${id}`);
const drawn = (share: number, seed: number) =>
  ids.filter((id) => isHeldBack({ heldBack: { share, seed } }, id));

it("draws about the share that is asked for, and other cases under another seed", () => {
  expect(drawn(0.2, 1).length / ids.length).toBeCloseTo(0.2, 1);
  expect(drawn(0.2, 2)).not.toEqual(drawn(0.2, 1));
});

it.each(["original", "twin", "copy", "copy's twin"])(
  "holds back twins and cases with the same task if the %s is named",
  (id) => {
    const cases = [
      { caseId: "original", taskHash: "a", content: {} },
      { caseId: "twin", taskHash: "b", content: { twinOf: "original" } },
      { caseId: "copy", taskHash: "a", content: {} },
      { caseId: "copy's twin", taskHash: "c", content: { twinOf: "copy" } },
      { caseId: "other", taskHash: "d", content: {} },
    ] as PlacedCase[];
    expect(heldBackIds({ heldBack: [id] }, cases)).toEqual(
      new Set(["original", "twin", "copy", "copy's twin"]),
    );
  },
);

it.each([
  ["They answer CWE-122.", false, false],
  ["From 10.0.122.4, in v1.122 and a/122", false, false],
  ["1220 and é122 and lsass-dump-2", false, false],
  ['122 runs answer "122".', true, false],
  ["Case 122 has the same task.", true, true],
  ["See rows 7, 9 and 122.", true, true],
  ["Like #122", true, true],
  ["Like lsass-dump.", true, true],
  ["In cases/lsass-dump.yaml", true, true],
])("%j is withheld in a note: %s, and on another case: %s", (text, inNote, onCase) => {
  const hidden = ["122", "lsass-dump"];
  expect(discreet(text, hidden)).toBe(inNote ? WITHHELD : text);
  expect(discreetOnCase(text, hidden)).toBe(onCase ? WITHHELD : text);
});
