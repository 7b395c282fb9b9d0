import { plural } from "../../core/base/values.ts";
import { clusterAt, exportScores, sendScores } from "../../core/results/transfer.ts";
import type { ReportOptions } from "../../core/results/reports.ts";
import type { ScoresExported } from "../../schemas/elastic.ts";
import { deliver, destinationOf, type Destination } from "../destination.ts";
import { gradingProgress } from "../views/grading.ts";
import { workspaceAction } from "../workspace-action.ts";

type Options = ReportOptions & Destination & { url?: string; dataStream: string };

export default workspaceAction<Options>(async (context) => {
  const { workspace, args, options, terminal } = context;
  const cluster = options.url === undefined ? undefined : clusterAt(options.url);
  const file = cluster ? undefined : destinationOf(context);
  const { entries, cautions, ...made } = await exportScores(workspace, args[0] ?? "", {
    ...options,
    onProgress: gradingProgress(terminal),
  });
  for (const caution of cautions) terminal.say(caution);
  const sent = cluster && (await sendScores(cluster, made.dataStream, entries));
  if (!sent) await deliver(context, file, entries);
  if (!sent && file === undefined) return undefined;
  const json: ScoresExported = { ...made, file, sent };
  return { json, text: () => showScoresExported(json) };
});

function showScoresExported(exported: ScoresExported): string {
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
