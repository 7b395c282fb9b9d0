import { plural } from "../../core/base/values.ts";
import type { Incident } from "../../schemas/drafting.ts";
import type { EnvironmentStanding, Standing } from "../../schemas/standing.ts";
import { firstFew, indent, lines, oneLine, paragraphs, percent } from "../layout.ts";

export function showDrafting({ drafting, environments }: Standing): string {
  if (!drafting || drafting.unaidedShare === null) return "";
  const { briefs, pending, drafted, unaidedShare } = drafting;
  const toGo = pending > 0 ? `, and ${pending} more are to be drafted` : "";
  return paragraphs(
    `${drafted} of ${plural(briefs - pending, "brief")} (${percent(unaidedShare)}) needed nobody${toGo}.`,
    showWaiting("Waiting for a person", environments),
  );
}

export function showWaiting(title: string, environments: readonly EnvironmentStanding[]): string {
  const rows = environments.flatMap(({ name, briefs }) =>
    briefs
      .filter(({ state }) => state === "waiting")
      .map((brief) => `${name}/${brief.case}: ${oneLine(brief.reason ?? "", 300)}`),
  );
  return rows.length > 0 ? `${title}:\n${indent(firstFew(rows).join("\n"))}` : "";
}

export function showIncident(dataset: string, incident: Incident): string {
  const { brief, evidence, clock, needsModel } = incident;
  return lines(
    `Froze ${plural(evidence.length, "file")} of events at ${clock}, and wrote ${brief}.`,
    `\`groundseal start ${dataset}\` drafts the case${needsModel ? ", with the plan's drafter" : ""}.`,
  );
}
