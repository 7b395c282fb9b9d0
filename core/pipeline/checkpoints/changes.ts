import type { Changes } from "../../../schemas/versions.ts";
import { loadDataset } from "../../grading/loading/load.ts";
import { GroundsealError } from "../../base/errors.ts";
import { findKeptSnapshot, type Snapshot } from "../../dataset/integrity/snapshot.ts";
import { pinnedSnapshot } from "../../dataset/integrity/verify.ts";
import { pinsOf } from "../../base/records/in-force.ts";
import { ofKind, type Authentic } from "../../base/records/statements.ts";
import { diffDatasets } from "../versions/diff.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Situation } from "./claims.ts";

export function changesSinceCertificate(
  workspace: Workspace,
  situation: Situation,
  environment: string,
): Promise<Changes> {
  const { statements, standing } = situation;
  const hashNow = standing.environments.find(({ name }) => name === environment)?.hash ?? "";
  const earlier = ofKind(statements, "certificate").filter((it) => it.environment === environment);
  // A second signer should see what the first one saw.
  const last = earlier.findLast(
    ({ subjects, version }) => version < standing.version || !subjects.includes(hashNow),
  );
  if (!last) return Promise.resolve({ kind: "first" });
  const pin = pinsOf(statements).findLast(({ follows }) => follows.includes(last.id));
  return changesSince(workspace, situation, last.datasetHash, pin);
}

export function changesSincePin(workspace: Workspace, situation: Situation): Promise<Changes> {
  const pin = pinsOf(situation.statements).at(-1);
  if (!pin) return Promise.resolve({ kind: "first" });
  return changesSince(workspace, situation, pin.subjects.join(), pin);
}

/** The earlier files are in the store of whoever signed them, and in a tag once they were pinned. */
async function changesSince(
  workspace: Workspace,
  { dataset }: Situation,
  hash: string,
  pin: Authentic<"pin"> | undefined,
): Promise<Changes> {
  try {
    const before: Snapshot | undefined =
      (await findKeptSnapshot(await workspace.store(), dataset.name, hash)) ??
      (pin && (await pinnedSnapshot(workspace, `${dataset.name}@v${pin.version}`)));
    if (before) return { kind: "known", diff: diffDatasets(await loadDataset(before), dataset) };
  } catch (error) {
    if (!(error instanceof GroundsealError)) throw error;
  }
  return { kind: "unknown" };
}
