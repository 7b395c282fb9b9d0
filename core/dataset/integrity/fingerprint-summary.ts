import type {
  CertifiedWindow,
  Fingerprint,
  FingerprintSummary,
} from "../../../schemas/fingerprint.ts";
import { plural, sum } from "../../base/values.ts";

export const FINGERPRINT_CAVEAT =
  "A fingerprint is weaker than a hash of files: the service computes it, and it covers only the certified window.";

export function summariseFingerprint(
  environment: string,
  { window, relations, definitions, omitted }: Fingerprint,
): FingerprintSummary {
  const rows = sum(relations.map((relation) => relation.rows));
  return {
    environment,
    window,
    tables: relations.length,
    rows,
    definitions: Object.keys(definitions).length,
    ...(omitted && { omitted }),
    caveat: FINGERPRINT_CAVEAT,
  };
}

export function describeFingerprint(summary: FingerprintSummary): string {
  const { omitted } = summary;
  const gaps = omitted ? `; NOT pinned, as the service withheld them: ${omitted.join(", ")}` : "";
  return describeContent(summary) + gaps;
}

function describeContent({ window, tables, rows, definitions }: FingerprintSummary): string {
  if (tables === 0) return `${plural(definitions, "definition")} and no rows`;
  return `${plural(rows, "row")} in ${plural(tables, "table")}, ${describeWindow(window)}`;
}

/** For a reader of results, who must know it before trusting them. */
export function remoteCaution(summary: FingerprintSummary): string {
  return `The evidence of ${summary.environment} is remote: ${describeFingerprint(summary)}. ${summary.caveat}`;
}

function describeWindow({ from, to }: CertifiedWindow): string {
  if (from && to) return `from ${from} to ${to}`;
  if (from) return `from ${from} on`;
  return to ? `up to ${to}` : "at any time";
}
