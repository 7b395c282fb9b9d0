import { ApplicationFailure } from "@temporalio/workflow";
import type { Failure } from "../schemas/error.ts";

/** The form in which one of our errors crosses Temporal. */
export function wrapFailure(failure: Failure): ApplicationFailure {
  const { code: type, message } = failure;
  return ApplicationFailure.create({ type, message, nonRetryable: true, details: [failure] });
}

/** One of our errors, from under whatever Temporal wrapped it in. */
export function unwrapFailure(error: unknown): Failure | undefined {
  if (error instanceof ApplicationFailure && error.details?.[0]) return error.details[0] as Failure;
  return error instanceof Error ? unwrapFailure(error.cause) : undefined;
}

export function failureOf(error: unknown): Failure {
  const hint = "`groundseal start` takes the work up again.";
  return unwrapFailure(error) ?? { code: "interrupted", message: firstCause(error), hint };
}

/** Temporal's wrappers only say that something failed. */
function firstCause(error: unknown): string {
  return error instanceof Error && error.cause ? firstCause(error.cause) : String(error);
}
