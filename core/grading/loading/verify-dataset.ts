import { EXIT_STATUS } from "../../../schemas/error-codes.ts";
import type { Verification } from "../../../schemas/verification.ts";
import { toFailure } from "../../base/errors.ts";
import type { Workspace } from "../../base/workspace.ts";
import {
  hashDataset,
  parseReference,
  pinnedSnapshot,
  scanDataset,
  type VerifyOptions,
} from "../../dataset/integrity.ts";

export interface VerifyDatasetOptions extends VerifyOptions {
  /** Ask no service. The result names the environments that this left unchecked. */
  offline?: boolean;
}

/** Checks every byte, signature and fingerprint. A refusal is a result. */
export async function verifyDataset(
  workspace: Workspace,
  reference: string,
  options: VerifyDatasetOptions = {},
): Promise<Verification> {
  const { dataset } = parseReference(reference);
  try {
    const snapshot = await pinnedSnapshot(workspace, reference, options);
    const { hash, pin } = snapshot;
    const remote = pin.fingerprints?.map(({ environment }) => environment);
    if (remote && !options.offline) {
      const { verifyServices } = await import("./verify-services.ts");
      await verifyServices(workspace, snapshot);
    }
    const unchecked = remote && { unchecked: options.offline ? remote : [] };
    return { ok: true, dataset, hash, problems: [], ...pin, ...unchecked };
  } catch (error) {
    const { problems = [], ...failure } = toFailure(error);
    if (EXIT_STATUS[failure.code] !== EXIT_STATUS.changed) throw error;
    const { files } = await scanDataset(workspace, dataset);
    return {
      ok: false,
      dataset,
      hash: files.size > 0 ? hashDataset(files).hash : null,
      problems,
      error: failure,
    };
  }
}
