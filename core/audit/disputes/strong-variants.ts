import type { Coverage, Panel } from "../../../schemas/audit.ts";
import { unique } from "../../base/system/collections.ts";

/** The more accurate half of the variants. */
export interface StrongVariants {
  names: ReadonlySet<string>;
  families: number;
}

export function strongVariants({ variants }: Panel, coverage: Coverage): StrongVariants {
  const accuracies = variants.map(({ accuracy }) => accuracy).sort((left, right) => left - right);
  const median = accuracies[Math.floor(accuracies.length / 2)] ?? 0;
  const names = new Set(variants.flatMap(({ name, accuracy }) => (accuracy >= median ? name : [])));
  const members = coverage.variants.filter(({ name }) => names.has(name));
  return { names, families: unique(members.map(({ family }) => family)).length };
}
