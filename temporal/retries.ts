import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@temporalio/client";
import type { Logger } from "../core/base/system.ts";
import { groupBy, plural } from "../core/base/values.ts";
import { causeOfRetry, MOST_ATTEMPTS } from "../workflows/failures.ts";

const LOOK_MILLISECONDS = 2000;

/** Tells the log and the person of each retried activity, once. Nothing here ever fails. */
export interface Retries {
  /** Those under way in a workflow and its children. Only the server knows their cause. */
  report: (workflowId: string) => Promise<void>;
  /** Reports until `work` ends, since the worker that retries may be another process. */
  during<Value>(workflowId: string, work: Promise<Value>): Promise<Value>;
}

interface Retry {
  workflowId: string;
  runId: string;
  activityId: string;
  step: string;
  attempt: number;
  cause: string;
}

export function openRetries(
  client: Client,
  log: Logger,
  onNotice: (text: string) => void,
): Retries {
  const reported = new Set<string>();

  function isNews({ runId, activityId, attempt }: Retry): boolean {
    const key = `${runId} ${activityId} ${attempt}`;
    return !reported.has(key) && !!reported.add(key);
  }

  async function report(workflowId: string): Promise<void> {
    const news = (await retriesIn(client, workflowId)).filter(isNews);
    for (const retry of news) log.warn(retry, "An activity is retried");
    // One killed worker leaves many batches of runs.
    for (const [text, { length }] of groupBy(news, noticeOf))
      onNotice(length === 1 ? `${text}.` : `${text} (${plural(length, "batch", "batches")}).`);
  }

  async function keepReporting(workflowId: string, signal: AbortSignal): Promise<never> {
    for (;;) {
      await sleep(LOOK_MILLISECONDS, undefined, { signal });
      await report(workflowId);
    }
  }

  return {
    report,
    during(workflowId, work) {
      const ended = new AbortController();
      keepReporting(workflowId, ended.signal).catch(() => undefined);
      return work.finally(() => ended.abort());
    },
  };
}

function noticeOf({ step, attempt, cause }: Retry): string {
  return `Retrying the step "${step}", attempt ${attempt} of ${MOST_ATTEMPTS}: ${cause}`;
}

async function retriesIn(client: Client, workflowId: string): Promise<Retry[]> {
  // A server that does not answer is the concern of whoever waits for the work.
  const described = await client
    .withDeadline(Date.now() + LOOK_MILLISECONDS, () =>
      client.workflow.getHandle(workflowId).describe(),
    )
    .catch(() => undefined);
  if (!described) return [];
  const { runId, raw } = described;
  // Only the watch on a queue has no limit, and resuming it repeats no work.
  const steps = (raw.pendingActivities ?? []).filter(({ maximumAttempts }) => maximumAttempts);
  const own = steps.map(({ activityId, activityType, attempt, lastFailure }): Retry => ({
    workflowId,
    runId,
    activityId: activityId ?? "",
    step: activityType?.name ?? "",
    attempt: attempt ?? 1,
    cause: causeOfRetry(!!lastFailure?.timeoutFailureInfo, lastFailure?.message),
  }));
  const children = (raw.pendingChildren ?? []).flatMap((child) => child.workflowId ?? []);
  const inChildren = await Promise.all(children.map((id) => retriesIn(client, id)));
  return [...own.filter(({ attempt }) => attempt > 1), ...inChildren.flat()];
}
