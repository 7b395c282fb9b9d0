import { environmentNamed, type Dataset } from "../../dataset/loading/dataset.ts";
import { requireFingerprinted } from "../../environments/fingerprints/check.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";

type Signing =
  { kind: "certificate"; environment: string } | { kind: "plan" | "pin" | "rejection" };

/** People sign what they saw, so no service that a signature vouches for may have changed since. */
export async function requireEvidenceAsSigned(
  workspace: Workspace,
  dataset: Dataset,
  signing: Signing,
): Promise<void> {
  if (signing.kind === "pin") await requireFingerprinted(workspace, dataset);
  if (signing.kind === "certificate")
    await requireFingerprinted(workspace, dataset, [
      environmentNamed(dataset, signing.environment),
    ]);
}
