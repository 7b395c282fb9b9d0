import type { Audit, Finding } from "../../../schemas/audit.ts";
import type { Dispute, DisputeState } from "../../../schemas/dispute.ts";
import {
  closesDispute,
  conflictedCases,
  resolutionsByCase,
  resolutionsLeadingTo,
} from "../../base/records/resolutions.ts";
import { certificatesOf } from "../../base/records/in-force.ts";
import type { Authentic } from "../../base/records/statements.ts";

/** Every finding of an audit, most suspect first, with where it stands. */
export function disputesOf(audit: Audit, statements: readonly Authentic[]): Dispute[] {
  const { environment, environmentHash, terms } = audit;
  const resolutions = resolutionsByCase(statements);
  const conflicted = conflictedCases(statements);
  const waived = new Set(
    certificatesOf(statements, { name: environment, hash: environmentHash }, terms).flatMap(
      ({ waivedCases }) => waivedCases,
    ),
  );
  const stateOf = ({ case: id, caseHash, raised }: Finding): DisputeState => {
    if (conflicted.has(id)) return waived.has(id) ? "waived" : "open";
    if (resolutionsLeadingTo(resolutions.get(id) ?? [], caseHash).some(closesDispute))
      return "resolved";
    if (!raised) return "below-threshold";
    return waived.has(id) ? "waived" : "open";
  };
  return audit.findings.map((finding) => ({ ...finding, environment, state: stateOf(finding) }));
}
