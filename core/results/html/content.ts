import type { Report } from "../../../schemas/report.ts";
import { discreetOnCase } from "../scores/discretion.ts";
import type { HeatCase } from "./charts/heat-map.ts";
import type { Example } from "./examples.ts";

export interface PageContent {
  report: Report;
  cases: readonly HeatCase[];
  examples: readonly Example[];
  /** Leaves out truth, people's reasons, disputes, and every case but the examples. */
  isPublic: boolean;
}

/** Free text about a case that is shown, unless it names one that is held back. */
export function discreet(text: string, { cases }: Pick<PageContent, "cases">): string {
  const hidden = cases.filter(({ isHeldBack }) => isHeldBack).map((one) => one.case);
  return discreetOnCase(text, hidden);
}
