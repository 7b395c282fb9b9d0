import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { LimitFunction } from "p-limit";
import type { RunAccount, Slot } from "../../../schemas/run.ts";
import type { Step } from "../../../schemas/transcript.ts";
import { isDrift, type Watch } from "../../environments/fingerprints.ts";
import type { FinishedRun } from "../gateway/session.ts";
import { harnessFault, type Ending } from "../gateway/ending.ts";
import { environmentNamed, type PlacedCase, type VerifiedDataset } from "../../dataset/cases.ts";
import { messageOf } from "../../base/errors.ts";
import type { Claim, Lease, Store } from "../../base/store.ts";
import { countAbandonedRuns } from "./abandoned.ts";
import { isOverBudget } from "./budget.ts";
import type { Harness } from "./harness.ts";
import type { Job, ReadyAgent } from "./job.ts";
import { backoffMilliseconds } from "../models/retry.ts";
import { costOfCall, totalCost } from "../models/record.ts";
import type { Agent } from "../agents/agent.ts";
import { servingOf } from "../models/serving.ts";
import { attemptedRun, hasUnseenCost } from "./identity.ts";

const HELD_SLOT_MILLISECONDS = 500;

/** What all the slots of one worker share. */
export interface RunnerState {
  store: Store;
  harness: Harness;
  /** Bounds the runs that are under way. */
  limit: LimitFunction;
  lease: Lease;
  watch: Watch;
  /** Ways to end the claims that the store could not end. Their worker lives, so they never lapse. */
  owed: Set<() => Promise<void>>;
}

export interface SlotWork extends ReadyAgent {
  slot: Slot;
  placed: PlacedCase;
  dataset: VerifiedDataset;
  job: Job;
  /** Fires when no further run may start. */
  halted: AbortSignal;
}

/** What a run needs once its slot is claimed. */
export interface ClaimedWork extends Pick<SlotWork, "dataset" | "placed" | "agent"> {
  job: Pick<Job, "cancelled" | "checkCancellation"> & { settings: { outageSeconds: number } };
}

type Try = "filled" | "stopped" | "held" | "deferred" | "fault";

/** Runs the agent until a run counts. False if the work was halted, or the budget is spent. */
export async function fillSlot(state: RunnerState, work: SlotWork): Promise<boolean> {
  for (let faults = 0; ;) {
    const result = await state.limit(() =>
      // Still within the limit, so that no further run starts on a wrong key.
      tryOnce(state, work).catch((error: unknown): Try => {
        work.job.fail(error);
        return "stopped";
      }),
    );
    if (result === "filled" || result === "stopped") return result === "filled";
    const own =
      result === "fault"
        ? backoffMilliseconds(++faults)
        : { held: HELD_SLOT_MILLISECONDS, deferred: 0 }[result];
    const delay = Math.max(own, work.outage.resumesAt - Date.now());
    await sleep(delay, undefined, { signal: work.halted }).catch(() => undefined);
  }
}

async function tryOnce(state: RunnerState, work: SlotWork): Promise<Try> {
  const { store } = state;
  const { slot, dataset, job, agent, outage, halted } = work;
  if (halted.aborted || (await job.checkCancellation(store))) return "stopped";
  if (Date.now() < outage.resumesAt) return "deferred";
  const budgetUsd = job.settings.budget.usd ?? null;
  if (isOverBudget({ ...(await store.spending()), budgetUsd }, agent)) return "stopped";

  const claim = { ...slot, id: randomUUID(), dataset: dataset.name };
  const status = await store.claim(claim, state.lease);
  if (status !== "claimed") return status;
  const startedAt = Date.now();
  const ending = await runClaimed(state, work, claim);
  if (!ending) return "stopped";
  if (ending.outcome === "harness-fault") {
    outage.note(ending, startedAt);
    return "fault";
  }
  outage.end();
  return "filled";
}

/** However it goes, a run is stored and the claim ends. A cancelled run has no ending. */
export async function runClaimed(
  { store, harness, watch, owed }: Omit<RunnerState, "limit">,
  { dataset, placed, agent, job }: ClaimedWork,
  claim: Claim,
): Promise<Ending | undefined> {
  const steps: Step[] = [];
  async function giveUp(cause: string, reason: string): Promise<void> {
    const settle = (): Promise<void> =>
      keepBrokenRun(store, claim, { steps, cause, reason, costUsd: costOfSteps(steps, agent) });
    await settle().catch((error: unknown) => {
      owed.add(settle);
      throw error;
    });
  }
  try {
    const performed = await harness.perform({
      dataset,
      placed,
      agent,
      purpose: "run",
      claim: claim.id,
      outageSeconds: job.settings.outageSeconds,
      signal: job.cancelled,
      onStep: (step) => steps.push(step),
    });
    const finished = await onCertifiedEvidence(performed, () =>
      watch(dataset, environmentNamed(dataset, placed.environment)),
    );
    // Ctrl-C can reach the agent before it reaches us, and that is not the agent's failure.
    if (finished.ending.outcome === "answered" || !(await job.checkCancellation(store))) {
      await keepRun(store, claim, finished, agent);
      return finished.ending;
    }
  } catch (error) {
    if (!job.cancelled.aborted) {
      await giveUp(isDrift(error) ? "evidence" : "start", messageOf(error));
      throw error;
    }
  }
  await giveUp("cancelled", "The work was cancelled while it was under way.");
  return undefined;
}

/** A run that asked a service counts only if the service is then seen to be unchanged. */
async function onCertifiedEvidence(
  run: FinishedRun,
  confirm: () => Promise<void>,
): Promise<FinishedRun> {
  if (run.ending.outcome === "harness-fault" || !run.steps.some(({ kind }) => kind === "tool"))
    return run;
  try {
    await confirm();
    return run;
  } catch (error) {
    if (isDrift(error)) throw error;
    return { ...run, ending: harnessFault("engine", messageOf(error)) };
  }
}

/** Undefined if any call has no price, or the agent's calls are not seen. */
export function costOfSteps(steps: readonly Step[], agent?: Agent): number | undefined {
  if (agent && hasUnseenCost(agent.variant)) return undefined;
  return totalCost(steps.filter((step) => step.kind === "model").map(costOfCall));
}

export function keepRun(
  store: Store,
  claim: Claim,
  finished: FinishedRun,
  agent?: Agent,
): Promise<void> {
  const models = agent?.models ?? [];
  const { ending, steps, seconds } = finished;
  const hasCalled = models.length > 0 && steps.some(({ kind }) => kind === "model");
  const account: RunAccount = {
    version: 1,
    claim: claim.id,
    // Before the steps, where the store finds it without unpacking them.
    ...(hasCalled && { servedBy: models.map(servingOf) }),
    steps,
    log: ending.log,
    ...(ending.outcome !== "answered" && { cause: ending.cause, reason: ending.reason }),
  };
  const output = ending.outcome === "harness-fault" ? "" : (ending.output ?? "");
  const content = { outcome: ending.outcome, output, costUsd: costOfSteps(steps, agent), seconds };
  return store.settleClaim(claim, attemptedRun(claim, content, account), account);
}

/** Keeps a run that never came to an ending as a harness fault. */
export function keepBrokenRun(
  store: Store,
  claim: Claim,
  { costUsd, ...rest }: Omit<RunAccount, "version"> & { costUsd: number | undefined },
): Promise<void> {
  const account: RunAccount = { version: 1, claim: claim.id, ...rest };
  const run = attemptedRun(claim, { outcome: "harness-fault", output: "", costUsd }, account);
  return store.settleClaim(claim, run, account);
}

/** Frees the slots that dead workers held. */
export async function keepAbandonedRuns(store: Store, worker: string): Promise<void> {
  for (const { costUsd, ...claim } of await countAbandonedRuns(store, worker)) {
    const reason = "Its worker died while it was under way.";
    await keepBrokenRun(store, claim, { steps: [], cause: "worker", reason, costUsd });
  }
}
