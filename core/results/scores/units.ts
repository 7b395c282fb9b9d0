import type { PlacedCase } from "../../dataset/loading/dataset.ts";

/** What statistics take as independent. A twin repeats its original, so they are one unit. */
export function unitOf({ caseId, content }: PlacedCase): string {
  return content.twinOf ?? caseId;
}
