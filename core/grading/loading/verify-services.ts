import { GroundsealError, toFailure } from "../../base/errors.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Snapshot } from "../../dataset/integrity.ts";
import { isDrift, requireFingerprinted } from "../../environments/fingerprints.ts";
import { loadValidDataset } from "./load.ts";

/** The part of verifying that needs the cases and the engines, which only remote evidence pays for. */
export async function verifyServices(workspace: Workspace, snapshot: Snapshot): Promise<void> {
  const dataset = await loadValidDataset(snapshot);
  try {
    await requireFingerprinted(workspace, dataset);
  } catch (error) {
    if (isDrift(error)) throw error;
    const { code, message, hint, problems } = toFailure(error);
    const offline = "To check only the files and signatures, add --offline.";
    throw new GroundsealError(code, message, `${hint} ${offline}`, problems);
  }
}
