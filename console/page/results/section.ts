import type { ResultsOverview } from "../../../schemas/console/results.ts";
import type { VariantResult } from "../../../schemas/report.ts";

export interface SectionProps {
  dataset: string;
  results: ResultsOverview;
}

/** A figure from part of the runs would mislead, so only these are plotted. */
export function rankedIn({ variants }: ResultsOverview): VariantResult[] {
  return variants.filter(({ rank }) => rank !== null);
}
