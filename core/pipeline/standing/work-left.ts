import type { Standing } from "../../../schemas/standing.ts";
import { plural, sum } from "../../base/values.ts";
import { SETTINGS_FILE } from "../../base/workspace.ts";
import { isSpent } from "../../running/runs.ts";

export type Position = Omit<Standing, "next">;

/** The standing of the environments whose files are valid. */
export function withoutInvalid<Whole extends Position>(standing: Whole): Whole {
  const environments = standing.environments.filter(({ problems }) => problems.length === 0);
  return { ...standing, environments };
}

/** What `start` would do, in a few words. */
export function workLeft({ environments, paused, drafting, spend }: Position): string | undefined {
  if (paused === "budget") return `after raising budget.usd in ${SETTINGS_FILE}`;
  if (drafting?.pending) return `draft ${plural(drafting.pending, "case")}, then run and audit`;
  const missing = sum(environments.map(({ missingRuns }) => missingRuns));
  if (missing > 0) return `make ${plural(missing, "run")}, then grade and audit`;
  const unjudged = sum(environments.map(({ missingVerdicts }) => missingVerdicts));
  if (unjudged > 0) return `ask the judge for ${plural(unjudged, "verdict")}, then audit`;
  const stale = environments.filter(({ needsAudit }) => needsAudit).map(({ name }) => name);
  if (stale.length > 0) return `audit ${stale.join(", ")}`;
  if (!environments.some(({ awaitsCouncil }) => awaitsCouncil)) return undefined;
  const condition = isSpent(spend) ? `, after raising budget.usd in ${SETTINGS_FILE}` : "";
  return `ask the council for the opinions that are missing${condition}`;
}
