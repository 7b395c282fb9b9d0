import { expect, it } from "vitest";
import type { PlacedCase } from "../../../core/dataset/loading/dataset.ts";
import { heldBackIds, isHeldBack } from "../../../core/results/scores/held-back.ts";

const ids = Array.from({ length: 2000 }, (_, id) => `case-${id}`);
const drawn = (share: number, seed: number) =>
  ids.filter((id) => isHeldBack({ heldBack: { share, seed } }, id));

it("draws about the share that is asked for, and other cases under another seed", () => {
  expect(drawn(0.2, 1).length / ids.length).toBeCloseTo(0.2, 1);
  expect(drawn(0.2, 2)).not.toEqual(drawn(0.2, 1));
});

it.each(["original", "twin"])("holds an original and its twin back if the %s is named", (id) => {
  const cases = [
    { caseId: "original", content: {} },
    { caseId: "twin", content: { twinOf: "original" } },
    { caseId: "other", content: {} },
  ] as PlacedCase[];
  expect([...heldBackIds({ heldBack: [id] }, cases)]).toEqual(["original", "twin"]);
});
