import type { Command } from "commander";
import { examples, workspaceAction } from "../action.ts";
import { paragraphs } from "../layout.ts";
import { showNext } from "../views/next.ts";

const NO_DATASETS = paragraphs(
  "This workspace has no dataset yet.",
  showNext({ command: "groundseal import cases FILE --dataset NAME", why: "make a dataset" }),
);

export function addStatus(program: Command): void {
  program
    .command("status")
    .description("show where a dataset stands, and what to do next")
    .argument("[dataset]", "its name (default: all of them)")
    .addHelpText("after", examples("status triage", "status triage --json"))
    .action(
      workspaceAction(async ({ workspace, args: [dataset] }) => {
        const { datasetStatus } = await import("../../core/pipeline/standing/status.ts");
        const { listDatasets } = await import("../../core/base/workspace/layout.ts");
        const { showStanding } = await import("../views/standing.ts");
        const names = dataset === undefined ? await listDatasets(workspace) : [dataset];
        const datasets = await Promise.all(names.map((name) => datasetStatus(workspace, name)));
        return {
          json: dataset === undefined ? { datasets } : datasets[0],
          text: () => paragraphs(...datasets.map(showStanding)) || NO_DATASETS,
        };
      }),
    );
}
