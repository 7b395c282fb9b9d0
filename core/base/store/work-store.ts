import type { Run, RunAccount, Slot } from "../../../schemas/run.ts";

/** A worker's hold on a slot while it makes the run. It lapses unless it is renewed. */
export interface Claim extends Slot {
  id: string;
  dataset: string;
}

export interface Lease {
  worker: string;
  milliseconds: number;
}

/** One model call. */
export interface Charge {
  dataset: string;
  purpose: "draft" | "run" | "try" | "judge" | "council";
  /** Undefined if its price is unknown. */
  usd: number | undefined;
  /** The claim whose run made the call. */
  claim?: string;
}

export interface Spending {
  usd: number;
  unpricedCalls: number;
}

export interface Cancellations {
  /** Work that was ordered under a lower count is cancelled. */
  count: number;
  /** Until it is lifted, the pipeline orders no runs. */
  inForce: boolean;
}

/** What workers must agree on, wherever they run. */
export interface WorkStore {
  claim(claim: Claim, lease: Lease): Promise<"claimed" | "filled" | "held">;
  renewClaims(lease: Lease): Promise<void>;
  /** Those of other workers that were not renewed in time, with what their runs had cost. */
  lapsedClaims(worker: string): Promise<(Claim & { costUsd: number | undefined })[]>;
  /** Those with a claim that has not lapsed. */
  claimedDatasets(): Promise<string[]>;
  /** Adds the run and ends the claim, both or neither. */
  settleClaim(claim: Claim, run: Run, account: RunAccount): Promise<void>;
  /** How many runs fill a slot, and how many were harness faults, over all time. */
  countOutcomes(dataset: string): Promise<{ counted: number; faults: number }>;

  charge(charge: Charge): Promise<void>;
  /** Of the whole workspace, or a part of it. Imported runs were paid for elsewhere. */
  spending(part?: Pick<Charge, "dataset" | "purpose">): Promise<Spending>;

  cancellations(dataset: string): Promise<Cancellations>;
  cancel(dataset: string): Promise<void>;
  liftCancellation(dataset: string): Promise<void>;
}
