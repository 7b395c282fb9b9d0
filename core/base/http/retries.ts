import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";

/** Thrown by an attempt that may succeed later. The last one reaches the caller. */
export class TryAgain extends Error {
  readonly retryAfterSeconds: number | undefined;

  constructor(message: string, retryAfterSeconds?: number) {
    super(message);
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

export interface Backoff {
  firstWaitSeconds: number;
  longestWaitSeconds: number;
}

export interface Retries extends Backoff {
  attempts: number;
  /** Stops further attempts, but not one that is under way. */
  signal?: AbortSignal;
}

/** Doubles with each failure. The jitter keeps those that failed together from returning together. */
export function backoffSeconds(
  failures: number,
  { firstWaitSeconds, longestWaitSeconds }: Backoff,
): number {
  const full = Math.min(firstWaitSeconds * 2 ** (failures - 1), longestWaitSeconds);
  return full * (0.5 + Math.random() / 2);
}

/** Repeats `attempt`, which is given its number from 1, for as long as it throws `TryAgain`. */
export function withRetries<Result>(
  retries: Retries,
  attempt: (number: number) => Promise<Result>,
): Promise<Result> {
  const { attempts, longestWaitSeconds, signal } = retries;
  return pRetry(attempt, {
    retries: attempts - 1,
    // The wait is made below, since a Retry-After replaces the back-off and does not add to it.
    minTimeout: 0,
    async onFailedAttempt(error) {
      if (!(error instanceof TryAgain) || error.retriesLeft === 0) throw error;
      const seconds = error.retryAfterSeconds ?? backoffSeconds(error.attemptNumber, retries);
      await sleep(Math.min(seconds, longestWaitSeconds) * 1000, undefined, { signal });
    },
  });
}

/** A Retry-After header is seconds or a date (RFC 9110, 10.2.3). */
export function retryAfterSecondsIn(header: string): number | undefined {
  const seconds = /^[\d.]+$/.test(header)
    ? Number(header)
    : (Date.parse(header) - Date.now()) / 1000;
  return Number.isFinite(seconds) ? Math.max(seconds, 0) : undefined;
}
