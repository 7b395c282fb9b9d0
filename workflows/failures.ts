import { ActivityFailure, ApplicationFailure, TimeoutFailure } from "@temporalio/workflow";
import type { Failure } from "../schemas/error.ts";

/** Of one activity. Each kill or restart under it uses one up, whichever command resumes it. */
export const MOST_ATTEMPTS = 10;

/** The form in which one of our errors crosses Temporal. */
export function wrapFailure(failure: Failure): ApplicationFailure {
  const { code: type, message } = failure;
  return ApplicationFailure.create({ type, message, nonRetryable: true, details: [failure] });
}

/** One of our errors, from under whatever Temporal wrapped it in. */
export function unwrapFailure(error: unknown): Failure | undefined {
  if (error instanceof ApplicationFailure && error.details?.[0]) return error.details[0] as Failure;
  const inner = error instanceof Error ? unwrapFailure(error.cause) : undefined;
  return inner ?? (error instanceof ActivityFailure ? givenUp(error) : undefined);
}

function givenUp({ activityType, retryState, cause }: ActivityFailure): Failure | undefined {
  if (retryState !== "MAXIMUM_ATTEMPTS_REACHED") return undefined;
  const why = causeOfRetry(cause instanceof TimeoutFailure, cause?.message);
  return {
    code: "interrupted",
    message: `The step "${activityType}" was given up after ${MOST_ATTEMPTS} attempts: ${why}.`,
    hint: "Look at .groundseal/logs/ and the machine's free memory, then repeat the command. No finished work is lost.",
  };
}

export function causeOfRetry(hasTimedOut: boolean, message?: string | null): string {
  return hasTimedOut
    ? "its worker sent no heartbeat, because it was killed, overloaded or cut off from Temporal"
    : `its worker stopped${message ? ` (${message})` : ""}`;
}

export function failureOf(error: unknown): Failure {
  const hint = "`groundseal start` takes the work up again.";
  return unwrapFailure(error) ?? { code: "interrupted", message: firstCause(error), hint };
}

/** Temporal's wrappers only say that something failed. */
function firstCause(error: unknown): string {
  return error instanceof Error && error.cause ? firstCause(error.cause) : String(error);
}
