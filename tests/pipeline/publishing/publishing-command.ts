// A process that only publishes, for a test to kill.
import { openDataset } from "../../../core/grading/loading/load.ts";
import { publish } from "../../../core/pipeline/publishing/publish.ts";
import { openWorkspace } from "../../../core/base/workspace/workspace.ts";

const workspace = await openWorkspace(process.argv[2]);
const dataset = await openDataset(workspace, "triage");
await publish(workspace, dataset, { version: 1, author: "maintainer@example.com" });
