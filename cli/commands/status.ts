import type { Command } from "commander";
import { examples, workspaceAction } from "../action.ts";
import { paragraphs } from "../layout.ts";

const NO_DATASETS =
  "This workspace has no dataset yet.\n\nNext:\n  groundseal import cases FILE --dataset NAME";

export function addStatus(program: Command): void {
  program
    .command("status")
    .description("show where a dataset stands, and what to do next")
    .argument("[dataset]", "by default, all of them")
    .addHelpText("after", examples("status triage", "status triage --json"))
    .action(
      workspaceAction(async ({ workspace, args: [dataset] }) => {
        const { datasetStatus } = await import("../../core/standing/status.ts");
        const { listDatasets } = await import("../../core/workspace/layout.ts");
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
