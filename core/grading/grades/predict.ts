import { isDeepStrictEqual } from "node:util";
import { Prediction, type PredictedFlip } from "../../../schemas/prediction.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { allCases, casesById, type VerifiedDataset } from "../../dataset/cases.ts";
import { GroundsealError } from "../../base/errors.ts";
import { gradeCases, type GradingOptions } from "./grade-cases.ts";
import { openForGrading } from "./open-for-grading.ts";
import { checkName, type Workspace } from "../../base/workspace.ts";
import { newestPrediction, NO_FLIPS, writePrediction } from "./check-prediction.ts";
import { countedStore } from "../../running/runs.ts";

export interface PredictOptions extends Pick<GradingOptions, "onProgress"> {
  reason?: string;
}

/** Records which results the next change should flip. An open prediction is added to. */
export async function predict(
  workspace: Workspace,
  name: string,
  flips: readonly PredictedFlip[],
  { reason, onProgress }: PredictOptions = {},
): Promise<Prediction> {
  const dataset = await openForGrading(workspace, checkName("dataset", name), {
    provisional: true,
  });
  await requirePossible(workspace, dataset, flips);
  const newest = await newestPrediction(workspace, name);
  const open = newest?.result ? undefined : newest;
  if (flips.length === 0 && open && open.flips.length > 0) {
    const hint = `Take it back with \`groundseal predict ${name} --withdraw\`.`;
    throw new GroundsealError("usage", `Prediction ${open.number} already expects flips.`, hint);
  }
  const begun = open ?? {
    version: 1 as const,
    dataset: name,
    number: (newest?.number ?? 0) + 1,
    recordedAt: new Date().toISOString(),
    hash: dataset.snapshot.hash,
    flips: [],
    baselines: await baselinesOf(workspace, dataset, onProgress),
  };
  const added = flips.filter((flip) => !begun.flips.some((old) => isDeepStrictEqual(old, flip)));
  const record = { ...begun, reason: reason ?? open?.reason, flips: [...begun.flips, ...added] };
  await writePrediction(workspace, record);
  return Prediction.parse(record);
}

/** Closes the open prediction without a check. Its record stays. */
export async function withdrawPrediction(workspace: Workspace, name: string): Promise<Prediction> {
  const open = await newestPrediction(workspace, name);
  if (!open || open.result) {
    const hint = `Record one with \`groundseal predict ${name} CASE\`.`;
    throw new GroundsealError("not-found", `${name} has no open prediction.`, hint);
  }
  const result = { number: open.number, state: "withdrawn" as const, ...NO_FLIPS };
  await writePrediction(workspace, { ...open, result });
  return Prediction.parse(open);
}

/** Where results were last shown, so that an edit made a moment ago still counts as the change. */
async function baselinesOf(
  workspace: Workspace,
  dataset: VerifiedDataset,
  onProgress: PredictOptions["onProgress"],
): Promise<[string, Hash[]][]> {
  const cases = allCases(dataset);
  const ids = cases.map(({ caseId }) => caseId);
  const shown = await (await workspace.store()).baselines(dataset.name, ids);
  const baselines: [string, Hash[]][] = [];
  // Only a run that has grades now can be seen to flip later.
  const graded = gradeCases(workspace, dataset, cases, { onProgress, runsModules: true });
  for await (const { placed, criterionKeys } of graded)
    baselines.push([placed.caseId, shown.get(placed.caseId) ?? criterionKeys]);
  return baselines;
}

/** A mistyped name would otherwise show only later, as a surprise. */
async function requirePossible(
  workspace: Workspace,
  dataset: VerifiedDataset,
  flips: readonly PredictedFlip[],
): Promise<void> {
  const store = await countedStore(workspace, dataset);
  const cases = casesById(dataset);
  const names = new Map((await store.variants(dataset.name)).map((one) => [one.hash, one.name]));
  for (const { case: id, variant, round, from, to } of flips) {
    const refuse = (cause: string, hint: string): GroundsealError =>
      new GroundsealError("invalid-input", `Case ${JSON.stringify(id)} ${cause}.`, hint);
    const placed = cases.get(id);
    if (!placed) throw refuse(`is not in ${dataset.name}`, "Check its id.");
    if (from !== undefined && from === to)
      throw refuse(`cannot flip from ${from} to ${to}`, "Give two different verdicts.");
    const hasRun = (await store.runsOf(dataset.name, [placed])).some(
      (run) =>
        run.counted &&
        (variant === undefined || variant === names.get(run.variantHash)) &&
        (round === undefined || round === run.round),
    );
    if (hasRun) continue;
    const which = `${variant === undefined ? "" : ` of ${variant}`}${round ? ` in round ${round}` : ""}`;
    const hint = `The variants with runs are: ${[...names.values()].join(", ") || "none"}.`;
    throw refuse(`has no run${which} that could flip`, hint);
  }
}
