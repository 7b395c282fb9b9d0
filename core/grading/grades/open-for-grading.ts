import type { Dataset, VerifiedDataset } from "../../dataset/cases.ts";
import { loadValidDataset } from "../loading/load.ts";
import { GroundsealError } from "../../base/errors.ts";
import {
  parseReference,
  pinnedSnapshot,
  workTreeSnapshot,
  type PinnedSnapshot,
  type VerifiedSnapshot,
  type VerifyOptions,
} from "../../dataset/integrity.ts";
import type { Workspace } from "../../base/workspace.ts";

export interface OpenOptions extends VerifyOptions {
  /** Accept files that no pin covers, provided that their plan is approved. */
  provisional?: boolean;
}

/** `reference` is `D` or `D@vN`. Throws a refusal unless every byte and signature holds. */
export async function openForGrading(
  workspace: Workspace,
  reference: string,
  options: OpenOptions = {},
): Promise<VerifiedDataset> {
  const snapshot = await verifiedSnapshot(workspace, reference, options);
  const isWorkTree = parseReference(reference).version === undefined;
  return loadValidDataset(snapshot, isWorkTree ? workspace : undefined);
}

/** For work that has no provisional form. */
export async function openPinned(
  workspace: Workspace,
  reference: string,
  options: VerifyOptions,
): Promise<Dataset<PinnedSnapshot>> {
  return loadValidDataset(await pinnedSnapshot(workspace, reference, options));
}

async function verifiedSnapshot(
  workspace: Workspace,
  reference: string,
  options: OpenOptions,
): Promise<VerifiedSnapshot> {
  const isWorkTree = parseReference(reference).version === undefined;
  if (isWorkTree && options.provisional) return workTreeSnapshot(workspace, reference, options);
  try {
    return await pinnedSnapshot(workspace, reference, options);
  } catch (error) {
    if (!(isWorkTree && error instanceof GroundsealError && error.code === "unpinned")) throw error;
    const hint = `${error.hint} For results before the pin, add --provisional.`;
    throw new GroundsealError(error.code, error.message, hint, error.problems);
  }
}
