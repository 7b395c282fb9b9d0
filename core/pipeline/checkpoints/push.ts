import type { Publication } from "../../../schemas/publication.ts";
import type { Dataset } from "../../dataset/loading/dataset.ts";
import { publish } from "../publishing/publish.ts";
import { gatherFacts } from "../standing/facts.ts";
import { clearPendingPush } from "../standing/pending-push.ts";
import { deriveStanding } from "../standing/standing.ts";
import { withDatasetLock, type Workspace } from "../../base/workspace/workspace.ts";

/** Commits, tags and pushes a pin, if that is still owed. */
export function pushPin(workspace: Workspace, dataset: Dataset): Promise<Publication | undefined> {
  return withDatasetLock(workspace, dataset.name, async () => {
    const facts = await gatherFacts(workspace, dataset);
    const { awaitsPush, version } = deriveStanding(facts);
    if (!awaitsPush || !facts.pendingPush) return undefined;
    const { author, branch, remote } = facts.pendingPush;
    const publication = await publish(workspace, dataset, { version, author, branch, remote });
    await clearPendingPush(workspace, dataset.name);
    return publication;
  });
}
