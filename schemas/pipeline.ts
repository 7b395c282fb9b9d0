// What workflows, activities and their callers say to each other. Anything large is a hash.
import { z } from "zod";
import type { Failure } from "./error.ts";
import { FormatVersion, type Hash } from "./primitives.ts";
import { Destination, type Stage } from "./standing.ts";

export const SignedText = z.object({ text: z.string(), signature: z.string() });
export type SignedText = z.infer<typeof SignedText>;

/** .groundseal/signatures/D/HASH.json: a signature that a command has begun to record. */
export const NotedSubmission = z.object({
  version: FormatVersion,
  kind: z.enum(["plan", "certificate", "pin", "rejection"]),
  signed: SignedText,
  destination: Destination.optional(),
});
export type NotedSubmission = z.infer<typeof NotedSubmission>;

export interface DatasetVersion {
  dataset: string;
  version: number;
}

export interface SnapshotRef {
  dataset: string;
  /** The dataset hash of a snapshot in the store. */
  snapshot: Hash;
}

export interface EnvironmentRef extends SnapshotRef {
  environment: string;
}

export interface VariantRef {
  name: string;
  hash: Hash;
}

export interface RunTerms {
  variants: VariantRef[];
  rounds: number;
  /** How often the dataset's runs had been cancelled. One time more, and these are too. */
  cancellations: number;
}

export interface RunRequest extends SnapshotRef, RunTerms {
  /** By default, all of them. */
  environment?: string;
}

export interface RunOrder extends RunRequest {
  /** Orders of one job share their preflights, and stop together. */
  job: string;
}

export interface JudgeTerms extends Pick<RunTerms, "cancellations"> {
  /** Null for a judge that cannot be read, and that no record names. */
  pin: Hash | null;
}

export interface JudgeOrder extends SnapshotRef, JudgeTerms {
  /** By default, all of them. */
  environment?: string;
}

export type CouncilTerms = Pick<RunTerms, "cancellations">;

export interface Judged {
  calls: number;
  /** False if the work was cancelled, or the budget is spent. */
  isComplete: boolean;
}

/** The task queues that any worker of a workspace with a shared store may serve. */
export interface SharedQueues {
  agents: string;
  grading: string;
}

export type Queue = keyof SharedQueues | "tree";

/** The work that a kit is packed for: on a dataset, or a judge's test. */
export type KitOrder =
  (SnapshotRef & { variants?: VariantRef[]; auditsOf?: string }) | { judge: string };

export type BatchOutcome = "filled" | "unfilled" | "cancelled";

export interface Request {
  snapshot: Hash;
  /** Whether the reply waits until the pipeline has nothing left to do but wait for a person. */
  waits: boolean;
}

export interface Signature extends Request {
  /** A `SignedText` in the store. */
  statement: Hash;
  destination?: Destination;
}

/** The part of a standing that decides what the workflow does next. */
export interface PendingWork {
  stage: Stage;
  terms: RunTerms;
  /** Only where the plan has a judge. */
  judging?: JudgeTerms;
  /** Only where a council can sit. */
  council?: CouncilTerms;
  /** Only with a shared store. */
  queues?: SharedQueues;
  /** Environments that need work, each with a key that changes when that work is outdated. */
  unfinished: { environment: string; key: Hash; needsRuns: boolean; needsDraft?: boolean }[];
}

/** What happened since the pipeline last waited. Hashes name results in the store. */
export interface Reply {
  gradings: Hash[];
  publication?: Hash;
  failure?: Failure;
}
