import type { Report } from "../../../schemas/report.ts";
import { escapeRegExp } from "../../base/values.ts";
import type { HeatCase } from "./charts/heat-map.ts";
import type { Example } from "./examples.ts";

export interface PageContent {
  report: Report;
  cases: readonly HeatCase[];
  examples: readonly Example[];
  /** Leaves out truth, people's reasons, disputes, and every case but the examples. */
  isPublic: boolean;
}

export const WITHHELD = "(withheld, since it names a held-back case)";

/** Free text, such as a waiver's reason, unless it names a held-back case. */
export function discreet(text: string, { cases }: Pick<PageContent, "cases">): string {
  const tells = cases.some((one) => one.isHeldBack && mentions(text, one.case));
  return tells ? WITHHELD : text;
}

export function mentions(text: string, word: string): boolean {
  if (!text.includes(word)) return false;
  return new RegExp(`(?<!\\w)${escapeRegExp(word)}(?!\\w)`).test(text);
}
