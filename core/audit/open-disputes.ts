import type { Dispute } from "../../schemas/dispute.ts";
import type { VerifiedDataset } from "../dataset/dataset.ts";
import { readRecords } from "../records/statements.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { currentAudit } from "./audit-environment.ts";
import { disputesOf } from "./disputes.ts";
import { mostSuspectFirst } from "./findings.ts";

/** The disputes that wait for a person, over every run in the store. It writes no record. */
export async function openDisputes(
  workspace: Workspace,
  dataset: VerifiedDataset,
): Promise<Dispute[]> {
  return (await currentDisputes(workspace, dataset)).filter(({ state }) => state === "open");
}

/** In every state, most suspect first. */
export async function currentDisputes(
  workspace: Workspace,
  dataset: VerifiedDataset,
): Promise<Dispute[]> {
  const { statements } = await readRecords(workspace, dataset.name);
  const disputes: Dispute[][] = [];
  for (const environment of dataset.environments) {
    if (environment.problems.length > 0) continue;
    disputes.push(disputesOf(await currentAudit(workspace, dataset, environment), statements));
  }
  return disputes.flat().sort(mostSuspectFirst);
}
