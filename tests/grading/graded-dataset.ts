import { stringify } from "yaml";
import { allCases } from "../../core/dataset/loading/dataset.ts";
import { openDataset } from "../../core/grading/loading/load.ts";
import { planHash } from "../../core/dataset/integrity/plan.ts";
import { signDraft } from "../../core/base/records/signing.ts";
import { writeStatement } from "../../core/base/records/statements.ts";
import { importedVariant, makeRun } from "../../core/running/runs/identity.ts";
import type { RunOutcome } from "../../schemas/run.ts";
import { temporaryWorkspace } from "../support/workspace.ts";

export const PROVISIONAL = { provisional: true };

export interface SavedRun {
  case: string;
  output: string;
  variant?: string;
  round?: number;
  outcome?: RunOutcome;
  costUsd?: number;
  seconds?: number;
}

export function exactCase(id: string, expected: string, ...moreCriteria: object[]) {
  const criteria = [{ check: "exact", expected }, ...moreCriteria];
  return { id, task: { input: `Question ${id}` }, truth: { criteria } };
}

/** The dataset `quiz` with one environment, `main`, and an approved plan. */
export async function quiz(
  cases: object[],
  { rounds = 1, isApproved = true, heldBack = undefined as string[] | undefined } = {},
) {
  const place = await temporaryWorkspace();
  const { workspace, signer } = place;
  const writeCases = (all: object[]) =>
    place.write("datasets/quiz/main/cases/all.yaml", stringify(all));
  await place.write(
    "datasets/quiz/plan.yaml",
    stringify({ goal: "A quiz.", environments: ["main"], rounds, heldBack }),
  );
  await writeCases(cases);

  if (isApproved) {
    const { snapshot } = await openDataset(workspace, "quiz");
    const subject = [{ name: "plan.yaml", digest: { sha256: planHash(snapshot) } }];
    const predicate = {
      kind: "plan",
      checkpoint: "plan",
      dataset: "quiz",
      version: 1,
      follows: [],
    };
    await writeStatement(workspace, await signDraft(workspace, signer, { subject, predicate }));
  }

  async function addRuns(runs: Iterable<SavedRun>) {
    const placed = allCases(await openDataset(workspace, "quiz"));
    const tasks = new Map(placed.map(({ caseId, taskHash }) => [caseId, taskHash]));
    const store = await workspace.store();
    await store.addRuns("quiz", async (writer) => {
      for (const {
        case: caseId,
        output,
        variant = "alpha",
        round = 1,
        outcome,
        ...usage
      } of runs) {
        const named = importedVariant(variant, `${variant}-family`);
        const slot = { caseId, taskHash: tasks.get(caseId)!, variantHash: named.hash, round };
        await writer.putVariant(named);
        await writer.addRun(makeRun(slot, { outcome: outcome ?? "answered", output, ...usage }));
      }
    });
  }

  return { ...place, writeCases, addRuns };
}
