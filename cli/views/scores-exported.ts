import { plural } from "../../core/base/system/text.ts";
import type { ScoresExported } from "../../schemas/elastic.ts";

export function showScoresExported(exported: ScoresExported): string {
  const { dataset, provisional, dataStream, documents, heldBackCases, file = "", sent } = exported;
  const scores = `${plural(documents, provisional ? "provisional score" : "score")} of ${dataset}`;
  return [
    sent ? `Sent ${scores} to ${dataStream} at ${sent.url}` : `Wrote ${scores} to ${file}.`,
    ...exported.variants.map(
      ({ name, runId, complete }) => `  run_id ${runId}  ${name}${complete ? "" : " (incomplete)"}`,
    ),
    sent?.existing &&
      `Already there, and left alone (409): ${sent.existing}. The same grades keep their run id; a regrade that changes one gets a new id.`,
    heldBackCases && `Left out: ${plural(heldBackCases, "held-back case")}.`,
  ]
    .filter(Boolean)
    .join("\n");
}
