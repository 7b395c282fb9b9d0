import { GroundsealError } from "../core/base/errors.ts";
import { readSettings, storeUrl, type Workspace } from "../core/base/workspace.ts";
import type { Queue, SharedQueues } from "../schemas/pipeline.ts";
import { queueNameOf } from "./names.ts";
import { configuredEndpoint } from "./server/configured.ts";

const SHARE_THE_STORE = "Set `store.url` in groundseal.yaml, or GROUNDSEAL_STORE_URL.";

/** None with a local store, where the checkout's own queue carries all the work. */
export async function sharedQueuesOf(workspace: Workspace): Promise<SharedQueues | undefined> {
  if ((await storeUrl(workspace.root)) !== undefined) {
    return {
      agents: queueNameOf(workspace, "agents"),
      grading: queueNameOf(workspace, "grading"),
    };
  }
  if ((await readSettings(workspace)).workers === "own") return undefined;
  const message = "`workers: standing` needs a shared store, and this workspace's is local.";
  throw new GroundsealError("invalid-input", message, SHARE_THE_STORE);
}

/** The queues that a standing worker polls: those asked for, or all that it can serve. */
export async function chooseQueues(
  workspace: Workspace,
  { asked, hasCheckout }: { asked: readonly Queue[] | undefined; hasCheckout: boolean },
): Promise<readonly Queue[]> {
  if (!hasCheckout && asked?.includes("tree")) {
    const hint = "Run it in the checkout without --workspace, or leave tree out of --queues.";
    throw new GroundsealError("usage", "The tree queue needs a checkout.", hint);
  }
  if (await sharedQueuesOf(workspace)) {
    return asked ?? (hasCheckout ? ["agents", "grading", "tree"] : ["agents", "grading"]);
  }
  if (hasCheckout && (asked?.includes("tree") ?? true)) return ["tree"];
  const message = "A worker for agents or grading alone needs a shared store.";
  throw new GroundsealError("usage", message, SHARE_THE_STORE);
}

/** Without a checkout, a local server would be one that no command ever sends work to. */
export async function requireOwnServer(workspace: Workspace): Promise<void> {
  if (await configuredEndpoint((await readSettings(workspace)).temporal)) return;
  const message = "A worker without a checkout needs the address of a Temporal server.";
  throw new GroundsealError("usage", message, "Set TEMPORAL_ADDRESS.");
}
