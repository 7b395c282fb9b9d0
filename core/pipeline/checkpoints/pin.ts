import type { PushWaiver, SecretFinding } from "../../../schemas/secrets.ts";
import type { Destination } from "../../../schemas/standing.ts";
import type { Workspace } from "../../base/workspace.ts";
import { findSecrets, passSecretsGate } from "../publishing/secrets.ts";
import { draftPin, type DraftOf, type Situation } from "./claims.ts";

/** Checkpoint 3, with its search for secrets. A version that is pinned has passed that already. */
export async function draftSearchedPin(
  workspace: Workspace,
  situation: Situation,
  waiver: PushWaiver,
): Promise<{ draft: DraftOf<"pin">; secrets: SecretFinding[] }> {
  const { dataset, standing } = situation;
  const { subject, predicate } = draftPin(situation);
  const secrets = standing.stage === "pinned" ? [] : await findSecrets(workspace, dataset);
  const waived = await passSecretsGate(dataset, secrets, waiver);
  return { draft: { subject, predicate: { ...predicate, secrets: waived } }, secrets };
}

/** A push that is repeated goes where it was first sent, unless it is told otherwise. */
export function destinationOf(
  { standing, pendingPush }: Situation,
  { branch, remote }: Destination = {},
): Destination {
  const first = standing.awaitsPush ? pendingPush : undefined;
  return { branch: branch ?? first?.branch, remote: remote ?? first?.remote };
}
