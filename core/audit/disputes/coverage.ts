import type { Coverage } from "../../../schemas/audit.ts";
import { compareBytewise } from "../../base/system.ts";
import { groupBy } from "../../base/values.ts";
import type { AuditedRun } from "./runs-digest.ts";

type Author = Omit<AuditedRun, "id">;

interface VariantCount {
  first: Author;
  runs: number;
  /** The cases that it has a run on. */
  cases: number;
  /** The fewest runs that it has on any of those. */
  rounds: number;
}

interface CoverageCounter {
  /** Takes every case, tried or not: `alike` of them that have the same runs. */
  addCases(runs: readonly Author[], alike?: number): void;
  coverage(): Coverage;
}

export function coverageCounter(): CoverageCounter {
  const variants = new Map<string, VariantCount>();
  const families = new Set<string>();
  const total = { cases: 0, runs: 0 };
  let fewestFamilies: number | undefined;
  return {
    addCases(runs, alike = 1) {
      total.cases += alike;
      total.runs += alike * runs.length;
      const present = new Set(runs.map(({ family }) => family));
      for (const family of present) families.add(family);
      fewestFamilies = Math.min(fewestFamilies ?? Infinity, present.size);
      for (const [name, own] of groupBy(runs, ({ variant }) => variant)) {
        const { first = own[0], runs = 0, cases = 0, rounds = Infinity } = variants.get(name) ?? {};
        if (!first) continue;
        variants.set(name, {
          first,
          runs: runs + alike * own.length,
          cases: cases + alike,
          rounds: Math.min(rounds, own.length),
        });
      }
    },
    coverage: () => ({
      ...total,
      families: [...families].sort(),
      fewestFamilies: fewestFamilies ?? 0,
      variants: [...variants]
        .sort(([left], [right]) => compareBytewise(left, right))
        .map(([name, { first, runs, cases, rounds }]) => ({
          name,
          ...(first.state && { hash: first.state }),
          family: first.family,
          runs,
          rounds: cases === total.cases ? rounds : 0,
        })),
    }),
  };
}

/** `runsByCase` has a list for every case, tried or not. */
export function coverageOf(runsByCase: readonly (readonly AuditedRun[])[]): Coverage {
  const counter = coverageCounter();
  for (const runs of runsByCase) counter.addCases(runs);
  return counter.coverage();
}
