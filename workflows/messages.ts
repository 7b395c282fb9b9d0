import { defineQuery, defineUpdate } from "@temporalio/workflow";
import type { Reply, Request, Signature } from "../schemas/pipeline.ts";
import type { Stage } from "../schemas/standing.ts";

/**
 * Raise this when a saved history no longer replays. A running workflow of another revision is then
 * started afresh, which loses nothing: approvals are in git, and runs and grades in the store.
 */
export const REVISION = 2;

/** Takes up a snapshot: an edit, new runs, or records that arrived by `git pull`. */
export const advance = defineUpdate<Reply, [Request]>("advance");

/** One Update for each kind of statement that a checkpoint takes. */
export const CHECKPOINTS = {
  plan: defineUpdate<Reply, [Signature]>("approvePlan"),
  certificate: defineUpdate<Reply, [Signature]>("certify"),
  pin: defineUpdate<Reply, [Signature]>("approvePush"),
  rejection: defineUpdate<Reply, [Signature]>("reject"),
};

export const overview = defineQuery<{ stage: Stage | null; workingOn: string[] }>("overview");
