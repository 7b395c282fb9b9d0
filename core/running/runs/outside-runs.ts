import { randomUUID } from "node:crypto";
import { once, setMaxListeners } from "node:events";
import { hostname } from "node:os";
import { join } from "node:path";
import type { Slot, Variant } from "../../../schemas/run.ts";
import { contentKey } from "../../base/data.ts";
import { GroundsealError } from "../../base/errors.ts";
import type { Claim, Lease } from "../../base/store.ts";
import { tryLock, type Lock } from "../../base/system.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { PlacedCase, VerifiedDataset } from "../../dataset/cases.ts";
import { watchEvidence } from "../../environments/fingerprints.ts";
import type { Agent } from "../agents/agent.ts";
import type { Ending } from "../gateway/ending.ts";
import type { AgentSession } from "../gateway/session.ts";
import { ABANDONED, countAbandonedRuns } from "./abandoned.ts";
import { requireAccess } from "./batches.ts";
import { runClaimed, type ClaimedWork, type RunnerState } from "./fill-slot.ts";
import { openHarness, type TaskTools } from "./harness.ts";
import { outsideVariant, type OutsideAgent } from "./outside-variant.ts";
import { recordVariants } from "./variants.ts";

/** Longer than a worker's, since a lapse here counts against the agent. */
const LEASE_MILLISECONDS = 15_000;
const UPKEEP_MILLISECONDS = 1000;
const MOST_OPEN = 500;
const NOT_ISOLATED = "An outside harness made this run. It was not isolated from the truth.";
const LOOPBACK = { host: "127.0.0.1", port: 0 };

/** Cancelling would free a slot whose task was seen. */
const UNCANCELLED: ClaimedWork["job"] = {
  settings: { outageSeconds: 0 },
  cancelled: new AbortController().signal,
  checkCancellation: () => Promise.resolve(false),
};
// Every open run listens to it.
setMaxListeners(0, UNCANCELLED.cancelled);

export interface OpenRun {
  /** Ends it with what its harness tells, unless it has ended. */
  end(ending: Ending): void;
  /** Resolves once it is stored. */
  stored: Promise<unknown>;
}

/** The runs of one outside variant. They take the same way as any other, but start on request. */
export interface OutsideRuns {
  readonly variant: Variant;
  /** Nothing if the slot is filled or held. */
  open(placed: PlacedCase, round: number): Promise<AgentSession | undefined>;
  underWay(caseId: string, round: number): OpenRun | undefined;
  /** The runs that are still open fail. */
  close(): Promise<void>;
}

export async function openOutsideRuns(
  workspace: Workspace,
  dataset: VerifiedDataset,
  { taskTools, ...declared }: OutsideAgent & { taskTools: TaskTools },
): Promise<OutsideRuns> {
  const store = await workspace.store();
  const variant = await outsideVariant(workspace, dataset.name, declared);
  const base = { variant, models: [], providers: declared.providers ?? [], ignoresPauses: true };
  for (const environment of dataset.environments) requireAccess(environment, base);

  const { lock, lease } = takeTurn(workspace, dataset.name, variant.name);
  let state: Omit<RunnerState, "limit">;
  try {
    // The lock shows that whoever had this lease is dead, so there is no need to wait for a lapse.
    await store.renewClaims({ ...lease, milliseconds: -LEASE_MILLISECONDS });
    await countAbandonedRuns(store);
    await recordVariants(store, dataset.name, [variant]);
    const harness = await openHarness(workspace, taskTools, LOOPBACK);
    state = { store, harness, lease, watch: watchEvidence(workspace), owed: new Set() };
  } catch (error) {
    lock.release();
    throw error;
  }

  const open = new Map<string, OpenRun>();
  let isClosing = false;
  async function upkeep(): Promise<void> {
    if (open.size > 0) await store.renewClaims(lease);
    await countAbandonedRuns(store, lease.worker);
    for (const settle of state.owed) await settle().then(() => state.owed.delete(settle));
  }
  // A store that stays away fails the next request.
  const timer = setInterval(() => void upkeep().catch(() => undefined), UPKEEP_MILLISECONDS);

  async function claimAndRun(
    placed: PlacedCase,
    slot: Slot,
    run: Agent["run"],
  ): Promise<Ending | undefined> {
    const claim: Claim = { ...slot, id: randomUUID(), dataset: dataset.name };
    if ((await store.claim(claim, lease)) !== "claimed") return undefined;
    const agent = { ...base, preflight: () => Promise.resolve(), run };
    return runClaimed(state, { dataset, placed, agent, job: UNCANCELLED }, claim);
  }

  return {
    variant,
    async open(placed, round) {
      const { caseId, taskHash } = placed;
      const key = keyOf(caseId, round);
      if (open.has(key)) return undefined;
      if (isClosing || open.size >= MOST_OPEN) throw noRoom(isClosing);
      const [begun, told] = [deferred<AgentSession>(), deferred<Ending>()];
      const slot = { caseId, taskHash, variantHash: variant.hash, round };
      const stored = claimAndRun(placed, slot, (session) => {
        begun.resolve(session);
        return endingOf(session, told.promise);
      }).finally(() => open.delete(key));
      open.set(key, { end: told.resolve, stored });
      const first = await Promise.race([begun.promise, stored]);
      if (first && "outcome" in first) throw notStarted(first);
      return first;
    },
    underWay: (caseId, round) => open.get(keyOf(caseId, round)),
    async close() {
      isClosing = true;
      const runs = [...open.values()];
      for (const run of runs) run.end(ABANDONED);
      await Promise.allSettled(runs.map(({ stored }) => stored));
      clearInterval(timer);
      await state.harness.close().finally(() => lock.release());
    },
  };
}

/** Where the gateway stops a run, its own ending outranks this one. */
async function endingOf(session: AgentSession, told: Promise<Ending>): Promise<Ending> {
  const ending = await Promise.race([
    session.submission.then((output): Ending => ({ outcome: "answered", output })),
    once(session.signal, "abort").then(() => ABANDONED),
    told,
  ]);
  return { ...ending, log: NOT_ISOLATED };
}

/** Two servers of one name would supersede each other's variant. */
function takeTurn(
  { stateFolder }: Workspace,
  dataset: string,
  variant: string,
): { lock: Lock; lease: Lease } {
  const file = join(stateFolder, "locks", `outside-${contentKey("variant", [dataset, variant])}`);
  const lock = tryLock(file);
  const worker = contentKey("variant", [hostname(), file]);
  if (lock) return { lock, lease: { worker, milliseconds: LEASE_MILLISECONDS } };
  const message = `another command is serving ${dataset} to ${variant}.`;
  throw new GroundsealError("out-of-order", message, "Stop it, or name another variant.");
}

function keyOf(caseId: string, round: number): string {
  return `${round} ${caseId}`;
}

function deferred<Value>(): { promise: Promise<Value>; resolve: (value: Value) => void } {
  let resolve: (value: Value) => void = () => undefined;
  const promise = new Promise<Value>((settle) => (resolve = settle));
  return { promise, resolve };
}

function noRoom(isClosing: boolean): GroundsealError {
  return isClosing
    ? new GroundsealError("interrupted", "The server is stopping.", "Start it again.")
    : new GroundsealError("not-allowed", `${MOST_OPEN} runs are open.`, "End one first.");
}

function notStarted(ending: Ending): GroundsealError {
  const message = `The run could not start. ${"reason" in ending ? ending.reason : ""}`;
  return new GroundsealError("outage", message, "Nothing was counted. Open it again.");
}
