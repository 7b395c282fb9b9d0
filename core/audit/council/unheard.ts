import type { Audit, Finding } from "../../../schemas/audit.ts";
import type { Dispute } from "../../../schemas/dispute.ts";
import type { Model } from "../../running/models/model.ts";
import { PLAN_FILE, SETTINGS_FILE } from "../../base/workspace/layout.ts";
import { isFrom, type Council } from "./seats.ts";

export function silentSeats(seats: readonly Model[], { council }: Finding): Model[] {
  return seats.filter((seat) => !council?.opinions.some(isFrom(seat)));
}

/** The open disputes that some seat has not heard, in the order of their ranking. */
export function unheardDisputes(council: Council, disputes: readonly Dispute[]): Dispute[] {
  if (council.kind !== "ready") return [];
  return disputes.filter((it) => it.state === "open" && silentSeats(council.seats, it).length > 0);
}

/** A council was named after the audit was made. */
export function isYetToBeAsked(council: Council, audit: Audit): boolean {
  return council.kind === "ready" && !audit.council;
}

/** What the `audit` gate holds against an audit that no council sat on, or spoke at. */
export function lackOfCouncil(council: Council, audit: Audit): string | undefined {
  if (council.kind === "declined") return undefined;
  if (audit.council) return lackOfOpinions(audit);
  if (council.kind === "ready") return "no council sat yet: `groundseal start` convenes it";
  const why = council.why === undefined ? "" : ` (${council.why})`;
  return `no council sat${why}: name models of two families under \`council\` in ${SETTINGS_FILE}, or put \`council: none\` in ${PLAN_FILE}`;
}

/** A council that had no dispute to hear lacks nothing. */
function lackOfOpinions({ findings }: Audit): string | undefined {
  const rulings = findings.flatMap(({ council }) => council ?? []);
  if (rulings.length === 0 || rulings.some(({ opinions }) => opinions.length > 0)) return undefined;
  return "no member of the council gave an opinion: `groundseal start` asks again about open disputes";
}
