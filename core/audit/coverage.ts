import type { Coverage } from "../../schemas/audit.ts";
import { groupBy, unique } from "../system/collections.ts";
import { compareBytewise } from "../system/text.ts";
import type { Witness } from "./runs-digest.ts";

/** `runsByCase` has a list for every case, tried or not. */
export function coverageOf(runsByCase: readonly (readonly Witness[])[]): Coverage {
  const runs = runsByCase.flat();
  const fewest = (count: (own: readonly Witness[]) => number): number =>
    runsByCase.reduce((least, own) => Math.min(least, count(own)), runs.length);
  return {
    cases: runsByCase.length,
    runs: runs.length,
    families: familiesOf(runs).sort(),
    fewestFamilies: fewest((own) => familiesOf(own).length),
    variants: [...groupBy(runs, ({ variant }) => variant)]
      .sort(([left], [right]) => compareBytewise(left, right))
      .map(([name, own]) => ({
        name,
        ...(own[0]?.state && { hash: own[0].state }),
        family: own[0]?.family ?? "",
        runs: own.length,
        rounds: fewest((onCase) => onCase.filter(({ variant }) => variant === name).length),
      })),
  };
}

function familiesOf(runs: readonly Witness[]): string[] {
  return unique(runs.map(({ family }) => family));
}
