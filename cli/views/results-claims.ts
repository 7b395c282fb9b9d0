import { plural } from "../../core/base/values.ts";
import { otherTriesCautions } from "../../core/results/reports.ts";
import type { ResultsClaims } from "../../schemas/results-statement.ts";
import { indent, lines, paragraphs, percent, table } from "../layout.ts";

export function showClaims({
  dataset,
  version,
  datasetHash,
  judge,
  cases,
  rounds,
  variants,
}: ResultsClaims): string {
  const rows = variants.map(({ name, isolation, passRate, runs, missing, runsDigest }) => [
    `${name}${isolation === "none" ? " (no sandbox)" : ""}`,
    passRate === null ? "-" : percent(passRate),
    runs,
    missing,
    runsDigest.slice(0, 12),
  ]);
  return paragraphs(
    lines(
      `Results of ${dataset}, version ${version}: ${plural(cases, "case")}, ${plural(rounds, "round")}`,
      `  dataset  ${datasetHash}`,
      judge !== null && `  judge    ${judge.pin} (${judge.name})`,
    ),
    indent(table([["variant", "pass rate", "runs", "missing", "digest"], ...rows], [1])),
    lines(...otherTriesCautions(variants)),
  );
}
