import { waiversUnder, type Situation } from "../../../core/pipeline/certifying.ts";
import { pinsOf } from "../../../core/base/records.ts";
import type { Workspace } from "../../../core/base/workspace.ts";
import type { PushView } from "../../../schemas/console/checkpoints.ts";
import type { Destination } from "../../../schemas/standing.ts";
import { commonView } from "./common-view.ts";

export async function pushView(
  workspace: Workspace,
  situation: Situation,
  destination: Destination,
): Promise<PushView> {
  const { stage, hash, awaitsPush, pushFailure, environments } = situation.standing;
  const { common, review } = await commonView(workspace, situation, {
    kind: "pin",
    ...destination,
    // The draft is only read, so it passes over the gate in order to list what would stop it.
    waive: ["secrets"],
    reason: "Not yet given.",
  });
  const drafted = review?.kind === "pin" ? review : undefined;
  const pin = stage === "pinned" ? pinsOf(situation.statements).at(-1) : undefined;
  const isPassed = pin !== undefined && !awaitsPush;
  return {
    ...common,
    subject: hash,
    signedBy: pin ? [pin.signer] : [],
    isSigned: pin !== undefined,
    isPassed,
    failure: pushFailure,
    environments: environments.map(({ name, hash, certifiedBy, openDisputes }) => ({
      name,
      hash,
      certifiedBy,
      openDisputes,
    })),
    judge: (pin ?? drafted?.draft.predicate)?.judge,
    waivers: waiversUnder(situation),
    changes: drafted && !pin ? drafted.changes : null,
    preview: drafted && !isPassed ? drafted.preview : null,
    secrets: {
      findings: pin?.secrets?.findings ?? drafted?.secrets ?? [],
      isGated: situation.dataset.plan.gates.secrets === "refuse",
      waivedFor: pin?.secrets?.reason,
    },
  };
}
