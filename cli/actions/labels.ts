import { plural, shellWord } from "../../core/base/values.ts";
import { labelQueue } from "../../core/grading/detections.ts";
import type { LabelQueue } from "../../schemas/detections.ts";
import { LABELS_SHOWN } from "../definition.ts";
import { indent, lines, oneLine, paragraphs } from "../layout.ts";
import { workspaceAction } from "../workspace-action.ts";

const EVENT_LENGTH = 1500;

export default workspaceAction<{ all?: boolean }>(
  async ({ workspace, args: [name = ""], options }) => {
    const queue = await labelQueue(workspace, name, options.all ? {} : { limit: LABELS_SHOWN });
    return { json: queue, text: () => showLabelQueue(name, queue) };
  },
);

function showLabelQueue(dataset: string, { total, events }: LabelQueue): string {
  if (total === 0) return "No detection has hit an event that lacks a label.";
  return paragraphs(
    ...events.map(({ environment, table, id, runs, cases, event }) =>
      lines(
        `${environment}/${table} ${id}: hit by ${plural(runs, "run")} of ${oneLine(cases.join(", "))}`,
        indent(oneLine(JSON.stringify(event), EVENT_LENGTH)),
      ),
    ),
    lines(
      `${plural(total, "event")} to label.${total > events.length ? " --all lists every one." : ""}`,
      `Label each as malicious, benign or ambiguous: \`groundseal resolve ${shellWord(dataset)} CASE --label ID=LABEL --reason TEXT\`.`,
    ),
  );
}
