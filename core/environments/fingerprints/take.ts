import type { CertifiedWindow, Fingerprint } from "../../../schemas/fingerprint.ts";
import { conditionsOf } from "../../dataset/loading/conditions.ts";
import type { Dataset, Environment } from "../../dataset/loading/dataset.ts";
import { GroundsealError, messageOf } from "../../base/errors.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";

/** Asks the service now. Nothing if the engine has only files to go by. No answer is an error. */
export async function takeFingerprint(
  workspace: Workspace,
  { snapshot }: Dataset,
  environment: Environment,
  window: CertifiedWindow,
): Promise<Fingerprint | undefined> {
  const { withEvidence } = await import("../evidence/evidence.ts");
  // A case's clock may be later than its environment's.
  const conditions = { ...conditionsOf(environment), clock: window.to };
  try {
    return await withEvidence(workspace, (evidence) =>
      evidence.engineOf(environment).fingerprint(conditions, window, snapshot),
    );
  } catch (error) {
    const summary = `The evidence of ${environment.name} could not be checked. ${messageOf(error)}`;
    if (error instanceof GroundsealError)
      throw new GroundsealError(error.code, summary, error.hint, error.problems);
    throw new GroundsealError("outage", summary, "`groundseal doctor` tests the connection.");
  }
}
