import type { ActivityInterceptorsFactory } from "@temporalio/worker";

/** Reports a retry before it begins, since a short one would be over before anybody looked. */
export function retryInterceptor(
  report: (workflowId: string) => Promise<void>,
): ActivityInterceptorsFactory {
  return ({ info: { attempt, workflowExecution } }) => ({
    inbound: {
      async execute(input, next) {
        if (attempt > 1 && workflowExecution) await report(workflowExecution.workflowId);
        return next(input);
      },
    },
  });
}
