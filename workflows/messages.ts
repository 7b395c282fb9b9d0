import { defineQuery, defineUpdate } from "@temporalio/workflow";
import type { Reply, Request, Signature } from "../schemas/pipeline.ts";
import type { Stage } from "../schemas/standing.ts";
import { wrapFailure } from "./failures.ts";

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

export function validateRequest(request: Request): void {
  requireHash(request, "snapshot");
}

export function validateSignature(signature: Signature): void {
  requireHash(signature, "snapshot");
  requireHash(signature, "statement");
}

/** An Update that a validator refuses leaves no trace in the history. */
function requireHash(message: unknown, field: string): void {
  const value: unknown = (Object(message) as Record<string, unknown>)[field];
  if (typeof value === "string" && /^[0-9a-f]{64}$/.test(value)) return;
  throw wrapFailure({
    code: "usage",
    message: `The Update's ${field} must be the SHA-256 hash of something in the store.`,
    hint: "Send it with the groundseal command or library.",
  });
}
