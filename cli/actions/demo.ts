import { shellWord } from "../../core/base/system/text.ts";
import type { Demo } from "../../schemas/demo.ts";
import { action } from "../action.ts";
import { runDemo } from "../demo/tour.ts";
import { lines } from "../layout.ts";

export default action<{ model?: string }>(async ({ args: [folder], options, terminal }) => {
  const asks = terminal.isInteractive && !options.yes;
  const demo = await runDemo(terminal, { folder, asks, model: options.model });
  return { json: demo, text: () => showDemo(demo) };
});

function showDemo({ workspace, dataset, hash, disputes }: Demo): string {
  return lines(
    `The audit disputed ${disputes.join(", ")}, and its key was corrected.`,
    `${dataset} was pinned with a throwaway key as ${hash}.`,
    "Grading refused a changed byte, which has been put back. To look around:",
    ...["status", "log", "report"].map(
      (command) => `  groundseal -C ${shellWord(workspace)} ${command} ${dataset}`,
    ),
  );
}
