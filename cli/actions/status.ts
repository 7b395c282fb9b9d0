import { listDatasets } from "../../core/base/workspace.ts";
import { datasetStatus } from "../../core/pipeline/certifying.ts";
import { paragraphs } from "../layout.ts";
import { showNext } from "../views/next.ts";
import { showStanding } from "../views/standing.ts";
import { workspaceAction } from "../workspace-action.ts";

const NO_DATASETS = paragraphs(
  "This workspace has no dataset yet.",
  showNext({ command: "groundseal import cases FILE --dataset NAME", why: "make a dataset" }),
);

export default workspaceAction(async ({ workspace, args: [dataset] }) => {
  const names = dataset === undefined ? await listDatasets(workspace) : [dataset];
  const datasets = await Promise.all(names.map((name) => datasetStatus(workspace, name)));
  return {
    json: dataset === undefined ? { datasets } : datasets[0],
    text: () => paragraphs(...datasets.map(showStanding)) || NO_DATASETS,
  };
});
