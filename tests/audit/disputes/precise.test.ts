import fc from "fast-check";
import { expect, test } from "vitest";
import { precise } from "../../../core/base/records/audits/doubts.ts";

test("a score is rounded exactly as its text of eight digits is, even next to a tie", () => {
  const nearTie = fc
    .tuple(fc.integer({ min: 1e7 - 1, max: 1e8 }), fc.integer({ min: 0, max: 24 }))
    .map(([digits, power]) => (digits + 0.5) / 10 ** power);
  const number = fc.oneof(fc.double(), fc.double({ min: 1e-16, max: 1 }), nearTie);
  fc.assert(
    fc.property(number, (one) => void expect(precise(one)).toBe(Number(one.toPrecision(8)))),
    { numRuns: 5000 },
  );
});
