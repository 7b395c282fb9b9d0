// An outside harness names its agent's version itself, so it could try until it likes a score.
import type { VariantResult } from "../../../schemas/report.ts";
import type { Variant } from "../../../schemas/run.ts";
import { shortHash } from "../../base/data.ts";
import type { Store } from "../../base/store.ts";
import { plural, sum } from "../../base/values.ts";
import { allCases, type Dataset } from "../../dataset/cases.ts";

const MOST_NAMED = 5;

type Tried = Pick<VariantResult, "name" | "hash" | "otherTries">;
type Try = NonNullable<Tried["otherTries"]>[number];

/** Gives a function that adds, to the result of one of these variants, its other tries. */
export async function readOtherTries(
  store: Store,
  dataset: Dataset,
  variants: readonly Variant[],
): Promise<<Result extends Tried>(result: Result) => Result> {
  const outside = variants.filter(({ kind }) => kind === "outside");
  const states = outside.length > 0 ? await store.variantStates(dataset.name) : [];
  const tries: (Try & { name: string })[] = [];
  for (const { name, hash } of states) {
    if (!outside.some((variant) => variant.name === name && variant.hash !== hash)) continue;
    const runs = await store.runsOf(dataset.name, allCases(dataset), [hash]);
    tries.push({ name, hash, runs: runs.filter(({ counted }) => counted).length });
  }
  return (result) => {
    const otherTries = tries.flatMap(({ name, hash, runs }) =>
      name === result.name && hash !== result.hash && runs > 0 ? { hash, runs } : [],
    );
    return otherTries.length > 0 ? { ...result, otherTries } : result;
  };
}

export function otherTriesCautions(
  variants: readonly Omit<Tried, "hash">[],
  spell = (name: string): string => name,
): string[] {
  return variants.flatMap(({ name, otherTries }) => {
    if (!otherTries) return [];
    const runs = plural(sum(otherTries.map((one) => one.runs)), "run");
    const named = otherTries
      .slice(-MOST_NAMED)
      .map(({ hash }) => spell(`${name}@${shortHash(hash)}`));
    const list = [...(otherTries.length > MOST_NAMED ? ["…"] : []), ...named].join(", ");
    return `${spell(name)} is one of ${otherTries.length + 1} tries by its harness, and may be the luckiest. Its score leaves out ${runs} of ${list}.`;
  });
}
