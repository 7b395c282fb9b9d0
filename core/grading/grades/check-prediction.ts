import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Flip } from "../../../schemas/flip.ts";
import {
  PredictionRecord,
  type PredictedFlip,
  type PredictionCheck,
} from "../../../schemas/prediction.ts";
import { allCases, type VerifiedDataset } from "../../dataset/cases.ts";
import { flipsSince, isPending, withVariantNames } from "./flips.ts";
import { gradeCases, gradesUnder } from "./grade-cases.ts";
import { groupBy } from "../../base/values.ts";
import {
  checkName,
  STATE_FOLDER,
  writeWorkspaceFile,
  type Workspace,
} from "../../base/workspace.ts";
import { countedStore } from "../../running/runs.ts";
import { GroundsealError } from "../../base/errors.ts";
import { formatRecord } from "../../base/records.ts";
import { listFolder } from "../../base/system.ts";
import { parseJsonAs } from "../../base/data.ts";

export const NO_FLIPS = { expected: [], missing: [], unexpected: [], pending: 0 };

/** Holds the open prediction, if any, against the grades. It is closed once all of them are in. */
export async function checkPrediction(
  workspace: Workspace,
  dataset: VerifiedDataset,
): Promise<PredictionCheck | undefined> {
  const open = await newestPrediction(workspace, dataset.name);
  if (!open || open.result) return undefined;
  const { number } = open;
  const { flips, pending, hasChanged } = await changesSince(workspace, dataset, open);
  if (!hasChanged) return { number, state: "unchanged", ...NO_FLIPS };
  if (pending > 0) return { number, state: "pending", ...NO_FLIPS, pending };

  const compared = compare(open.flips, flips);
  const hasHeld = compared.missing.length + compared.unexpected.length === 0;
  const result = { number, state: hasHeld ? "held" : "surprised", ...compared, pending } as const;
  await writePrediction(workspace, { ...open, result });
  return result;
}

async function changesSince(
  workspace: Workspace,
  dataset: VerifiedDataset,
  { hash, baselines }: PredictionRecord,
): Promise<{ flips: Flip[]; pending: number; hasChanged: boolean }> {
  const before = new Map(baselines);
  const flips: Flip[] = [];
  let pending = 0;
  // A judge lies outside the dataset, so its change shows only in the keys.
  let hasChanged = hash !== dataset.snapshot.hash;
  for await (const graded of gradeCases(workspace, dataset, allCases(dataset))) {
    const baseline = before.get(graded.placed.caseId);
    if (!baseline || baseline.join() === graded.criterionKeys.join()) continue;
    hasChanged = true;
    for (const flip of flipsSince(baseline, graded)) flips.push(flip);
    pending += graded.runs.filter(
      (run) => isPending(run) && gradesUnder(baseline, run.earlier),
    ).length;
  }
  const named = await withVariantNames(await countedStore(workspace, dataset), dataset.name, flips);
  return { flips: named, pending, hasChanged };
}

function compare(
  predicted: readonly PredictedFlip[],
  flips: readonly Flip[],
): Pick<PredictionCheck, "expected" | "missing" | "unexpected"> {
  const predictedByCase = groupBy(predicted, (one) => one.case);
  const flipsByCase = groupBy(flips, (one) => one.case);
  const isExpected = (flip: Flip): boolean =>
    predictedByCase.get(flip.case)?.some((one) => fits(flip, one)) ?? false;
  return {
    expected: flips.filter(isExpected),
    missing: predicted.filter((one) => !flipsByCase.get(one.case)?.some((flip) => fits(flip, one))),
    unexpected: flips.filter((flip) => !isExpected(flip)),
  };
}

function fits(flip: Flip, predicted: PredictedFlip): boolean {
  return (["variant", "round", "from", "to"] as const).every(
    (part) => predicted[part] === undefined || predicted[part] === flip[part],
  );
}

// A prediction counts from grades in the store, so it lies beside the store and not in git.

function folderOf(dataset: string): string {
  return `${STATE_FOLDER}/predictions/${checkName("dataset", dataset)}`;
}

/** Only the newest can be open. */
export async function newestPrediction(
  { root }: Workspace,
  dataset: string,
): Promise<PredictionRecord | undefined> {
  const files = await listFolder(join(root, folderOf(dataset)));
  const numbers = files.flatMap(({ name }) => /^\d+(?=\.json$)/.exec(name)?.map(Number) ?? []);
  if (numbers.length === 0) return undefined;
  const path = `${folderOf(dataset)}/${Math.max(...numbers)}.json`;
  const record = parseJsonAs(await readFile(join(root, path), "utf8"), PredictionRecord);
  if (record) return record;
  const hint = "Upgrade groundseal, or delete the file and predict again.";
  throw new GroundsealError("invalid-input", `${path} cannot be read as a prediction.`, hint);
}

export function writePrediction(workspace: Workspace, record: PredictionRecord): Promise<void> {
  const path = `${folderOf(record.dataset)}/${record.number}.json`;
  return writeWorkspaceFile(workspace, path, formatRecord(record));
}
