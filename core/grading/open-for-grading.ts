import { requireValid, type VerifiedDataset } from "../dataset/dataset.ts";
import { loadDataset } from "../dataset/load.ts";
import {
  parseReference,
  pinnedSnapshot,
  workTreeSnapshot,
  type VerifyOptions,
} from "../integrity/verify.ts";
import type { Workspace } from "../workspace/workspace.ts";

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
  const mayBeUnpinned = options.provisional && parseReference(reference).version === undefined;
  const verify = mayBeUnpinned ? workTreeSnapshot : pinnedSnapshot;
  const dataset = await loadDataset(await verify(workspace, reference, options));
  requireValid(dataset.environments);
  return dataset;
}
