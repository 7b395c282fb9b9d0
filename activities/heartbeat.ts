import { ApplicationFailure, Context } from "@temporalio/activity";
import type { ActivityInterceptorsFactory } from "@temporalio/worker";
import { toFailure } from "../core/base/errors.ts";

const HEARTBEAT_MILLISECONDS = 1000;
const MOST_PROBLEMS_SENT = 200;
const LONGEST_MESSAGE_SENT = 40_000;

/** Around every activity: shows that the worker lives, and makes the activity's own errors final. */
export const heartbeatInterceptor: ActivityInterceptorsFactory = (context) => ({
  inbound: {
    async execute(input, next) {
      const timer = setInterval(() => context.heartbeat(), HEARTBEAT_MILLISECONDS);
      try {
        return await next(input);
      } catch (error) {
        throw context.cancellationSignal.aborted ? error : finalFailure(error);
      } finally {
        clearInterval(timer);
      }
    },
  },
});

function finalFailure(error: unknown): ApplicationFailure {
  const whole = toFailure(error);
  if (whole.code === "internal") Context.current().log.error("An activity failed", { error });
  const message = whole.message.slice(0, LONGEST_MESSAGE_SENT);
  const failure = { ...whole, message, problems: whole.problems?.slice(0, MOST_PROBLEMS_SENT) };
  return ApplicationFailure.nonRetryable(message, failure.code, failure);
}

/** Reports the progress of the current activity, and stops it there once it is cancelled. */
export function progressOf(
  label: string,
  show: (text: string) => void,
): (done: number, total: number) => void {
  const { cancellationSignal } = Context.current();
  return (done, total) => {
    cancellationSignal.throwIfAborted();
    show(`${label}: ${done.toLocaleString("en-US")} of ${total.toLocaleString("en-US")} cases`);
  };
}
