import type { Lead, Report, VariantResult } from "../../../schemas/report.ts";
import type { WrongTruths } from "../../../schemas/spot-check.ts";
import { plural, truncate } from "../../base/values.ts";
import { describeWrongTruths } from "../../dataset/wording.ts";

const LONGEST_NAME = 80;

export const LEAD_TITLE = "Lead survives";

export function leadCell({ lead }: VariantResult): string {
  if (typeof lead?.survives !== "boolean") return "–";
  return lead.survives ? "yes" : "no";
}

/** Whether the leaderboard has a column that says which leads survive. */
export function weighsLeads(variants: readonly VariantResult[]): boolean {
  return variants.some(({ lead }) => typeof lead?.survives === "boolean");
}

/** The dataset's bound, and what it means for the leaderboard. */
export function truthNotes(report: Pick<Report, "wrongTruths" | "variants">): string[] {
  const { wrongTruths, variants } = report;
  const lead = variants.some(({ couldLead }) => couldLead) ? undefined : variants[0]?.lead;
  const column = `“${LEAD_TITLE}” says whether a variant stays ahead of the next, whichever truths are the wrong ones.`;
  return [
    describeBound(wrongTruths),
    ...(lead ? [describeLead(lead, wrongTruths)] : []),
    ...(weighsLeads(variants) ? [column] : []),
  ];
}

export function describeBound(bound: WrongTruths | null): string {
  return describeWrongTruths(bound, "the dataset's truths");
}

export function describeLead(lead: Lead, bound: WrongTruths | null): string {
  const [leader, over] = [truncate(lead.leader, LONGEST_NAME), truncate(lead.over, LONGEST_NAME)];
  const subject = `On these cases, the lead of ${leader} over ${over}`;
  const fewest = plural(lead.erasedBy, "wrong truth");
  if (!bound) return `${subject} could be erased by ${fewest}.`;
  if (bound.atMostCases === 0) return `${subject} stands, since the bound allows no wrong truth.`;
  const allowed = `the ${plural(bound.atMostCases, "wrong truth")} that the bound allows`;
  return lead.survives
    ? `${subject} would survive ${allowed}: it takes ${fewest} to erase it.`
    : `${subject} might not survive ${allowed}: ${fewest} could erase it.`;
}
