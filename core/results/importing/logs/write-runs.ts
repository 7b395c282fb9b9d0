import type { PlacedCase } from "../../../dataset/loading/dataset.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { attemptedRun, importedVariant } from "../../../running/runs/identity.ts";
import type { RunWriter } from "../../../base/store/store.ts";
import type { Log } from "../../traces/formats/format.ts";
import { readTraces } from "../../traces/formats/index.ts";
import { accountOfTrace } from "./account-of-trace.ts";
import type { LoggedRun } from "./logged-runs.ts";

export interface KeptLog {
  id: string;
  log: Log;
  runs: readonly LoggedRun[];
}

export async function writeRuns(
  writer: RunWriter,
  { id, log, runs }: KeptLog,
  fresh: ReadonlyMap<LoggedRun, string>,
  tasks: ReadonlyMap<string, PlacedCase>,
): Promise<void> {
  if (!runs.some((run) => fresh.has(run))) return;
  let index = 0;
  for await (const trace of readTraces(log, () => undefined)) {
    const checked = runs[index++];
    if (checked && !fresh.has(checked)) continue;
    const task = checked && tasks.get(fresh.get(checked) ?? "");
    if (!checked || !task) throw overtaken(log);
    const { caseId, taskHash } = task;
    const variantHash = importedVariant(checked.variant ?? "", "").hash;
    const slot = { caseId, taskHash, variantHash, round: checked.round };
    const account = accountOfTrace(trace, id);
    const run = attemptedRun({ ...slot, id: account.claim }, trace, account);
    const isFilled = (await writer.earlierRuns(slot)).some((other) => other.taskHash === taskHash);
    if (run.outputHash !== checked.outputHash || (isFilled && run.outcome !== "harness-fault"))
      throw overtaken(log);
    await writer.addRun(run, account);
  }
}

function overtaken({ name }: Log): GroundsealError {
  const message = `${name} or the dataset changed during the import. No run was imported.`;
  return new GroundsealError("invalid-input", message, "Import it again.");
}
